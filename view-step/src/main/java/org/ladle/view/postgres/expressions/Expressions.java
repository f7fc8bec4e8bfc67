package org.ladle.view.postgres.expressions;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.ladle.core.LadleException;
import org.ladle.core.Messages;
import org.ladle.database.dialect.Database;
import org.ladle.view.definition.AliasColumn;
import org.ladle.view.definition.Grouping;
import org.ladle.view.definition.SourceTable;
import org.ladle.view.definition.Term;
import org.ladle.view.definition.ViewDefinition;
import org.ladle.view.postgres.Columns;
import org.ladle.view.postgres.Signatures;
import org.ladle.view.sql.Postgres;

/** The SQL by which the warehouse computes the views' filters and columns. */
public final class Expressions {
  static final Messages TEXT = Messages.of(Expressions.class);

  private final Database warehouse;
  private final Function<String, SourceLocale> readSource;
  private final Map<String, SourceLocale> sources = new HashMap<>();
  private final Map<Term<?>, TranslatedExpression> reworded = new HashMap<>();
  private final Map<Object, ValueType> types = new HashMap<>();

  /** All that is not computed as it is written. */
  private final List<String> rewordings = new ArrayList<>();

  private final OwnFunctions functions;
  private Optional<String> functionsDigest = Optional.empty();

  public Expressions(Database warehouse, Function<String, SourceLocale> readSource) {
    functions = new OwnFunctions(warehouse);
    this.warehouse = warehouse;
    this.readSource = readSource;
  }

  /**
   * Makes the views' expressions ready. They hold once the warehouse's transaction has committed.
   */
  public void translateAll(Collection<ViewDefinition> views) {
    views.forEach(view -> translate(view, /* isNew= */ false));
    functionsDigest = functions.digest();
  }

  /**
   * Fails where one view's expressions cannot be made ready.
   *
   * @param isNew whether it is yet to be installed, and so may not rest on a guess at a zone
   */
  public void translate(ViewDefinition view, boolean isNew) {
    if (view.isPlain()
        && view.filters().isEmpty()
        && view.outputs().values().stream().allMatch(Term::isColumn)) {
      return;
    }
    Postgres.set(warehouse, "standard_conforming_strings", "on");
    new Translation(view, isNew).run();
  }

  /** Whether a function that they call has been replaced since. It needs an open transaction. */
  public boolean areOutdated() {
    return functionsDigest.isPresent() && !functions.digest().equals(functionsDigest);
  }

  public <C> String sql(Term<C> term, Function<C, String> nameOf) {
    TranslatedExpression translation = reworded.get(term);
    return translation == null
        ? term.sql(nameOf)
        : translation.sql(term.columns().stream().map(nameOf).collect(toList()));
  }

  /** Of an input of a grouped view, or of a column of a view with DISTINCT. */
  public ValueType typeOf(Term<?> term) {
    return Objects.requireNonNull(types.get(term));
  }

  public ValueType typeOf(Grouping.Value aggregate) {
    return Objects.requireNonNull(types.get(aggregate));
  }

  /**
   * What the ledger holds after each source's fingerprint of contents, so that rows which were
   * computed another way are rebuilt. It is empty where all is computed as it is written, by
   * built-in functions.
   */
  public String signature() {
    return Signatures.ofRewordings(rewordings)
        + functionsDigest.map(digest -> " " + digest).orElse("");
  }

  private SourceLocale localeOf(SourceTable table) {
    return sources.computeIfAbsent(table.source(), readSource);
  }

  /** The work on one view. */
  private final class Translation {
    private final ViewDefinition view;
    private final boolean isNew;
    private final Collation warehouses = Collation.ofDatabase(warehouse);

    Translation(ViewDefinition view, boolean isNew) {
      this.view = view;
      this.isNew = isNew;
    }

    void run() {
      view.conditions().forEach(term -> reword(term, this::column, Columns::name));
      if (view.grouping().isPresent()) {
        grouped(view.grouping().get());
      } else {
        outputs(view.outputs().values(), this::column, Columns::name);
      }
    }

    private void grouped(Grouping grouping) {
      Map<String, Operand> operands = new HashMap<>();
      Function<String, Operand> named = name -> Objects.requireNonNull(operands.get(name));
      grouping
          .inputs()
          .forEach(
              (name, term) -> {
                Operand input = parsed(term, this::column).result();
                operands.put(name, input);
                types.put(term, type(input, term, /* ordered= */ false));
                if (!term.isColumn()) {
                  reword(term, this::column, Columns::name);
                }
              });
      for (Grouping.Value aggregate : grouping.aggregates()) {
        Operand result = parsed(aggregate.call(), named).result();
        if (result.isEnum) {
          throw new LadleException(TEXT.get("expression.enum_order", aggregate));
        }
        operands.put(aggregate.name, result);
        types.put(aggregate, type(result, aggregate.call(), aggregate.isExtreme()));
      }
      grouping.having().forEach(term -> reword(term, v -> named.apply(v.name), v -> v.name));
      outputs(grouping.outputs().values(), v -> named.apply(v.name), v -> v.name);
    }

    private <C> void outputs(
        Collection<Term<C>> terms, Function<C, Operand> operandOf, Function<C, String> nameOf) {
      for (Term<C> term : terms) {
        if (view.isDistinct()) {
          types.put(term, type(parsed(term, operandOf).result(), term, /* ordered= */ false));
        }
        if (!term.isColumn()) {
          reword(term, operandOf, nameOf);
        }
      }
    }

    /** Equal text is equal under all deterministic collations. */
    private ValueType type(Operand operand, Term<?> term, boolean ordered) {
      boolean matters = ordered || operand.collations.stream().anyMatch(c -> !c.deterministic);
      Optional<Collation> own =
          matters ? operand.collation(term).filter(c -> !c.equals(warehouses)) : Optional.empty();
      own.ifPresent(collation -> collation.createTemporary(warehouse, term));
      own.ifPresent(collation -> rewordings.add(collation.temporaryName()));
      return new ValueType(operand.type, own.map(c -> " COLLATE " + c.temporaryName()).orElse(""));
    }

    private <C> void reword(
        Term<C> term, Function<C, Operand> operandOf, Function<C, String> nameOf) {
      functions.noteCallsIn(term.sql(nameOf));
      TranslatedExpression translation = parsed(term, operandOf);
      if (isNew) {
        translation.refuseGuessedZone();
      }
      if (translation.reword()) {
        reworded.put(term, translation);
        rewordings.add(sql(term, nameOf));
      }
    }

    private <C> TranslatedExpression parsed(Term<C> term, Function<C, Operand> operandOf) {
      List<Operand> inputs = term.columns().stream().map(operandOf).collect(toList());
      return new TranslatedExpression(
          warehouse, warehouses, view, term, inputs, Expressions.this::localeOf);
    }

    private Operand column(AliasColumn column) {
      return Operand.of(column, localeOf(column.table()));
    }
  }
}
