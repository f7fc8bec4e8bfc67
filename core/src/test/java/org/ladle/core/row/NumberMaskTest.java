package org.ladle.core.row;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.ladle.core.testing.TextFields;

public class NumberMaskTest {
  private final Locale jvmLocale = Locale.getDefault();

  @Before
  public void pinLocale() {
    Locale.setDefault(Locale.US);
  }

  @After
  public void restoreLocale() {
    Locale.setDefault(jvmLocale);
  }

  @Test
  public void symbolsThatAreSetHoldInEveryLocale() {
    for (Locale locale : List.of(Locale.US, Locale.GERMANY, Locale.forLanguageTag("ar-EG"))) {
      Locale.setDefault(locale);
      assertThat(read("#,##0.00", ",", ".", "1.250", " -1.234.567,891 ", "1250", ",5", "+7"))
          .containsExactly("1250", "-1234567.891", "1250", "0.5", "7");
    }
  }

  @Test
  public void textThatFitsOnlyInPartIsNoNumber() {
    assertThat(
            read(
                "#,##0.00",
                ",",
                ".",
                "1.25",
                "0.250",
                "-0.250",
                "1234.567",
                "1,2,3",
                "1,250.00",
                "12 kg",
                "-",
                ",",
                ""))
        .containsOnly("none");
    assertThat(read("#.##", ",", ".", "1.250")).containsOnly("none");
  }

  @Test
  public void signsUnitsAndOtherGroupsFollowTheFormat() {
    assertThat(read("#,##0.00 ¤;(#,##0.00 ¤)", ",", " ", "1\u202f250,5 €", "(3 €)", "3"))
        .containsExactly("1250.5", "-3", "none");
    assertThat(read("0.0%", ".", ",", "12.5%")).containsExactly("0.125");
    assertThat(read("0.00;0.00-", ".", ",", "1.50-")).containsExactly("-1.50");
    assertThat(read("#,##,##0", ".", ",", "12,34,567")).containsExactly("1234567");
    assertThat(read(" 000;-000", ".", ",", " 007", "-007", "1E3"))
        .containsExactly("7", "-7", "1000");
  }

  @Test
  public void symbolThatIsNotSetIsTheJvmsUnlessTheOtherHasTakenIt() {
    assertThat(read("#,##0.0", ",", ",", "1.250,5")).containsExactly("1250.5");
    assertThat(read("#,##0.0", "", ".", "1.250,5")).containsExactly("1250.5");
    Locale.setDefault(Locale.GERMANY);
    assertThat(read("#,##0.0", "", "", "1.250,5")).containsExactly("1250.5");
    assertThat(read("#,##0.0", ".", ".", "1,250.5")).containsExactly("1250.5");
  }

  @Test
  public void symbolsAloneAndFormatsOfTimesAreNoFormatOfNumbers() {
    assertThat(List.of("", "dd.MM.yyyy", "yyyy-MM-dd 00:00:00", "#.#.#"))
        .noneMatch(format -> NumberMask.of(TextFields.of("v", format, ",", ".")).isPresent());
  }

  private static List<String> read(String format, String decimal, String group, String... texts) {
    NumberMask mask = NumberMask.of(TextFields.of("v", format, decimal, group)).orElseThrow();
    return Stream.of(texts)
        .map(text -> mask.read(text).map(BigDecimal::toPlainString).orElse("none"))
        .toList();
  }
}
