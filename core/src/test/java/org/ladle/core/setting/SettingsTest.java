package org.ladle.core.setting;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.Test;
import org.ladle.core.Messages;
import org.ladle.core.testing.MemoryHost;

public class SettingsTest {
  private enum Mode {
    KEY,
    FULL_DELIVERY
  }

  private static final Setting<Mode> MODE = Setting.choice("mode", Mode.class).orElse(Mode.KEY);
  private static final Setting<String> QUERY = Setting.sql("query").required();
  private static final Setting<Integer> SHARE =
      Setting.percent("share").orElse(50).onlyWhen(MODE, Mode.FULL_DELIVERY::equals);
  private static final Setting<String> NAME = Setting.named("name").required();
  private static final Setting<Boolean> TRIM = Setting.flag("trim");
  private static final TableSetting KEYS =
      TableSetting.of("keys", "key", NAME, TRIM).listingNames();
  private static final Form FORM =
      new Form(Messages.of(SettingsTest.class), new Tab("main", MODE, QUERY, SHARE, KEYS));

  private static Settings settings(String xml, Map<String, String> variables) {
    return new Settings(FORM, MemoryHost.parse(FORM, xml), variables::get);
  }

  private static List<String> problems(Settings settings) {
    Problems problems = new Problems(FORM);
    settings.check(problems);
    return problems.texts();
  }

  @Test
  public void absentElementsReadAsDefaults() {
    Settings settings = settings("<query>x</query>", Map.of());
    assertThat(settings.get(MODE)).isEqualTo(Mode.KEY);
    assertThat(settings.rows(KEYS)).isEmpty();
    assertThat(problems(settings)).isEmpty();
  }

  @Test
  public void choicesTakeVariablesOtherCaseAndStraySpaces() {
    Settings settings = settings("<MODE> ${M}</MODE>", Map.of("M", "Full_Delivery\u00a0 "));
    assertThat(settings.get(MODE)).isEqualTo(Mode.FULL_DELIVERY);
  }

  @Test
  public void allProblemsAreReportedAtOnceByName() {
    String xml =
        "<mode>full_delivery</mode><share>101</share><histroy>x</histroy>"
            + "<keys><key><name>${NOPE}</name><trim>maybe</trim></key></keys>";
    assertThat(problems(settings(xml, Map.of())))
        .satisfiesExactly(
            text -> assertThat(text).contains("<histroy>"),
            text -> assertThat(text).isEqualTo("\"Query\" (query): It has no value. Enter one."),
            text -> assertThat(text).contains("(share)", "\"101\"", "from 0 to 100"),
            text -> assertThat(text).contains("(keys): Row 1, \"Name\"", "${NOPE} is not set"),
            text -> assertThat(text).contains("\"maybe\"", "Y, N"));
  }

  @Test
  public void unknownChoiceListsTheLegalOnes() {
    assertThat(problems(settings("<query>x</query><mode>newest</mode>", Map.of())))
        .containsExactly(
            "\"Mode\" (mode): \"newest\" is not a legal value. Use one of: key, full_delivery.");
  }

  @Test
  public void tableInAnotherShapeIsRefusedNotIgnored() {
    for (String keys : List.of("id", "<key>id</key>", "<field><name>id</name></field>")) {
      assertThat(problems(settings("<query>x</query><keys>" + keys + "</keys>", Map.of())))
          .singleElement()
          .asString()
          .contains("<keys>");
    }
  }

  @Test
  public void valueThatDoesNotApplyReadsAsDefaultAndIsNamed() {
    Settings settings = settings("<share>10</share>", Map.of());
    assertThat(settings.get(SHARE)).isEqualTo(50);
    assertThat(settings.idle()).containsExactly(SHARE);
  }

  @Test
  public void keyExpandsToAListUnlessAFieldHasThatName() {
    Settings settings =
        settings("<keys><key><name>${K}</name><trim>Y</trim></key></keys>", Map.of("K", "a, b"));
    assertThat(settings.rows(KEYS)).extracting(row -> row.get(NAME)).containsExactly("a", "b");
    assertThat(settings.rows(KEYS)).allMatch(row -> row.get(TRIM));
    assertThat(settings.rows(KEYS, List.of("a, b"))).hasSize(1);
  }

  @Test
  public void keyWhoseVariableIsEmptyIsNoKey() {
    Settings settings =
        settings("<query>x</query><keys><key><name>${K}</name></key></keys>", Map.of("K", ""));
    assertThat(settings.rows(KEYS)).isEmpty();
    assertThat(problems(settings)).isEmpty();
  }

  @Test
  public void variablesNestAndUnknownOnesInsideValuesStayText() {
    Map<String, String> variables = Map.of("A", "${B} ${x} ${A} $1", "B", "b");
    assertThat(settings("<query>${A} %%B%% like '%%c%%'</query>", variables).get(QUERY))
        .isEqualTo("b ${x} ${A} $1 b like '%%c%%'");
  }

  @Test
  public void xmlKeepsAwkwardTextAndUnknownElements() {
    SettingValues values =
        MemoryHost.parse(FORM, "<later><a>1 &lt; 2</a></later>")
            .with(QUERY, "select '<a>&amp;]]>'\r\n  from \"ä\" ")
            .plusRow(KEYS, SettingValues.EMPTY.with(NAME, "</name>").with(TRIM, "Y"));
    String xml = SettingsXml.write(FORM, values);
    assertThat(MemoryHost.parse(FORM, xml)).isEqualTo(values);
    assertThat(xml).contains("<later><a>1 &lt; 2</a></later>");
  }
}
