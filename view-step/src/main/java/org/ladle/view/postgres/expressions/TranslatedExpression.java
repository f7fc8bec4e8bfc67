package org.ladle.view.postgres.expressions;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.ladle.view.definition.Term.QUOTED;
import static org.ladle.view.postgres.expressions.AnalyzedExpression.Use.EQUALITY;
import static org.ladle.view.postgres.expressions.AnalyzedExpression.Use.LETTERS;
import static org.ladle.view.postgres.expressions.AnalyzedExpression.Use.ORDER;
import static org.ladle.view.postgres.expressions.Expressions.TEXT;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.ladle.core.LadleException;
import org.ladle.core.Names;
import org.ladle.database.dialect.Database;
import org.ladle.view.definition.SourceTable;
import org.ladle.view.definition.Term;
import org.ladle.view.definition.ViewDefinition;

/**
 * An expression, reworded so that the warehouse gets from it what its sources would: by their
 * collations, and with their zone for a time that names none. What has no such wording is refused.
 */
final class TranslatedExpression {
  /** A collation that nothing else has, by which an input can be traced. */
  private static final String MARK = " COLLATE \"POSIX\"";

  private final Database warehouse;
  private final Collation warehouses;
  private final Term<?> term;
  private final List<Operand> inputs;
  private final List<SourceTable> tables;
  private final Function<SourceTable, SourceLocale> localeOf;

  /** With a number, it stands for one mention of a column. */
  private final String standIn;

  /** By input, where it is not to have the warehouse's. */
  private final Map<Integer, Collation> collations = new HashMap<>();

  private String sql;

  TranslatedExpression(
      Database warehouse,
      Collation warehouses,
      ViewDefinition view,
      Term<?> term,
      List<Operand> inputs,
      Function<SourceTable, SourceLocale> localeOf) {
    this.warehouse = warehouse;
    this.warehouses = warehouses;
    this.term = term;
    this.inputs = inputs;
    this.tables =
        inputs.isEmpty()
            ? view.tables()
            : inputs.stream().flatMap(input -> input.tables.stream()).collect(toList());
    this.localeOf = localeOf;
    this.standIn = Names.absentFrom(term.sql(column -> " "), "ladle_in_");
    int[] mentions = {0};
    this.sql = term.sql(column -> standIn + mentions[0]++);
  }

  /** What it gives to other expressions. It has not been reworded yet. */
  Operand result() {
    ResultType plain = resultMarking(input -> false);
    if (plain.collation != AnalyzedExpression.DEFAULT) {
      List<Collation> named =
          plain.collation == AnalyzedExpression.NONE
              ? Collections.emptyList()
              : Collections.singletonList(Collation.withId(warehouse, plain.collation));
      return new Operand(plain.type, false, tables, named);
    }
    // A column's own collation outweighs a database's.
    List<Collation> databases = distinct(tables, source -> source.collation);
    IntPredicate hasOwn = input -> !databases.containsAll(inputs.get(input).collations);
    boolean own = inherits(hasOwn);
    List<Collation> found =
        IntStream.range(0, inputs.size())
            .filter(input -> own == hasOwn.test(input))
            .mapToObj(inputs::get)
            .flatMap(input -> input.collations.stream())
            .distinct()
            .collect(toList());
    return new Operand(
        plain.type, inherits(this::isEnumAsSuch), tables, found.isEmpty() ? databases : found);
  }

  /** Whether the result takes its collation from one of these inputs. */
  private boolean inherits(IntPredicate some) {
    return IntStream.range(0, inputs.size()).anyMatch(some)
        && resultMarking(some).collation == AnalyzedExpression.POSIX;
  }

  private ResultType resultMarking(IntPredicate marked) {
    String nulls =
        IntStream.range(0, inputs.size())
            .mapToObj(
                i ->
                    "NULL::"
                        + inputs.get(i).type
                        + (marked.test(i) ? MARK : "")
                        + " AS "
                        + standIn
                        + i)
            .collect(joining(", "));
    return ResultType.of(warehouse, nulls, sql);
  }

  /**
   * Does the rewording, in the warehouse's open transaction, and says whether any was needed.
   *
   * @throws LadleException where the sources' result cannot be had
   */
  boolean reword() {
    refuseOrderOfEnums();
    boolean zoned = sql.contains("'") && useZone();
    boolean collated = useCollations();
    return zoned || collated;
  }

  /** The reworded expression. A subquery's collation is as weak as a column's own. */
  String sql(List<String> names) {
    return replace(
        standIn + "\\d+",
        input -> {
          int number = Integer.parseInt(input.substring(standIn.length()));
          String name = names.get(number);
          return collations.containsKey(number) ? "(SELECT " + name + collate(number) + ")" : name;
        });
  }

  /** Enums arrive as text, which sorts otherwise. */
  private void refuseOrderOfEnums() {
    IntFunction<String> mark = input -> isEnumAsSuch(input) ? MARK : "";
    if (IntStream.range(0, inputs.size()).anyMatch(this::isEnumAsSuch)
        && analyse(mark).count(AnalyzedExpression.POSIX, ORDER)
            > analyse().count(AnalyzedExpression.POSIX, ORDER)) {
      throw new LadleException(TEXT.get("expression.enum_order", term));
    }
  }

  private boolean isEnumAsSuch(int input) {
    return inputs.get(input).isEnum
        && !sql.contains(standIn + input + "::")
        && !sql.contains("(" + standIn + input + " AS ");
  }

  /** Only some roles may read the zone that is in a server's configuration file. */
  void refuseGuessedZone() {
    if (sql.contains("'")
        && distinct(zoneGivers(), source -> source.zone.isKnown()).contains(false)
        && !readIn(ZoneOffset.UTC).equals(readIn(ZoneOffset.ofHours(1)))) {
      throw new LadleException(TEXT.get("expression.unknown_zone", term));
    }
  }

  /** The tables whose zoned columns it names; where it names none, all of its tables. */
  private List<SourceTable> zoneGivers() {
    List<SourceTable> zoned =
        inputs.stream()
            .filter(Operand::isZoned)
            .flatMap(input -> input.tables.stream())
            .collect(toList());
    return zoned.isEmpty() ? tables : zoned;
  }

  private boolean useZone() {
    List<ZoneId> zones = distinct(zoneGivers(), source -> source.zone.id());
    if (zones.stream().allMatch(zone -> zone.normalized().equals(ZoneOffset.UTC))) {
      return false;
    }
    List<String> readings = zones.stream().map(this::readIn).distinct().collect(toList());
    if (readings.size() > 1) {
      String names = zones.stream().map(ZoneId::getId).collect(joining(", "));
      throw new LadleException(TEXT.get("expression.zones", term, names));
    }
    boolean differs = !readings.get(0).equals(readIn(ZoneOffset.UTC));
    sql = readings.get(0);
    return differs;
  }

  private String readIn(ZoneId zone) {
    return new AnalyzedExpression(
            warehouse, columns(input -> ""), sql, () -> warehouse.useZone(zone))
        .sql;
  }

  private boolean useCollations() {
    List<Collation> databases = distinct(tables, source -> source.collation);
    boolean sameDefault = databases.stream().allMatch(warehouses::equals);
    for (int input = 0; input < inputs.size(); input++) {
      Optional<Collation> own = inputs.get(input).collation(term);
      if (own.isPresent() && !(sameDefault && own.get().equals(warehouses))) {
        collations.put(input, own.get());
      }
    }
    if (sameDefault && collations.isEmpty()) {
      return false;
    }
    AnalyzedExpression plain = analyse();
    boolean loose = collations.values().stream().anyMatch(collation -> !collation.deterministic);
    if (plain.count(AnalyzedExpression.DEFAULT, ORDER, LETTERS, loose ? EQUALITY : ORDER) == 0) {
      collations.clear();
      return false;
    }
    sql = plain.sql;
    collations.values().forEach(this::create);
    if (!sameDefault && databases.size() == 1) {
      giveToOtherText(databases.get(0));
    }
    AnalyzedExpression collated = analyse(this::collate);
    AnalyzedExpression.Use[] all = {ORDER, LETTERS, EQUALITY};
    if (collated.count(AnalyzedExpression.NONE, all) > plain.count(AnalyzedExpression.NONE, all)
        || (!sameDefault && collated.count(AnalyzedExpression.DEFAULT, ORDER, LETTERS) > 0)) {
      throw new LadleException(TEXT.get("expression.collations", term));
    }
    return true;
  }

  /**
   * Constants and casts to text have the database's collation. A domain gives it to them, but would
   * override any other that their operands have.
   */
  private void giveToOtherText(Collation databases) {
    if (collations.values().stream().allMatch(databases::equals)
        && replace(" COLLATE ", word -> "").equals(sql)) {
      create(databases);
      sql = replace("::text\\b(?!\\[)", cast -> cast + "::" + databases.temporaryName() + cast);
    }
  }

  private void create(Collation collation) {
    collation.createTemporary(warehouse, term);
  }

  private String collate(int input) {
    Collation collation = collations.get(input);
    return collation == null ? "" : " COLLATE " + collation.temporaryName();
  }

  private AnalyzedExpression analyse() {
    return analyse(input -> "");
  }

  private AnalyzedExpression analyse(IntFunction<String> collate) {
    return new AnalyzedExpression(warehouse, columns(collate), sql, () -> {});
  }

  private String columns(IntFunction<String> collate) {
    return IntStream.range(0, inputs.size())
        .mapToObj(i -> standIn + i + " " + inputs.get(i).type + collate.apply(i))
        .collect(joining(", "));
  }

  private <T> List<T> distinct(List<SourceTable> some, Function<SourceLocale, T> trait) {
    return some.stream().map(localeOf).map(trait).distinct().collect(toList());
  }

  /** Replaces what stands outside quotes, in SQL as PostgreSQL prints it. */
  private String replace(String pattern, UnaryOperator<String> replacement) {
    Matcher matcher = Pattern.compile(QUOTED + "|(" + pattern + ")").matcher(sql);
    StringBuffer result = new StringBuffer();
    while (matcher.find()) {
      String found = matcher.group();
      matcher.appendReplacement(
          result,
          Matcher.quoteReplacement(matcher.group(1) == null ? found : replacement.apply(found)));
    }
    return matcher.appendTail(result).toString();
  }
}
