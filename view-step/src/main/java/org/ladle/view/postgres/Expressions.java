package org.ladle.view.postgres;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.ladle.database.Session;
import org.ladle.view.definition.AliasColumn;
import org.ladle.view.definition.Term;
import org.ladle.view.definition.ViewDefinition;

/** The SQL by which the warehouse computes the views' filters and columns. */
final class Expressions {
  private final Session warehouse;
  private final Function<String, Conventions> readSource;
  private final Map<String, Conventions> sources = new HashMap<>();
  private final Map<Term<AliasColumn>, Translation> reworded = new HashMap<>();

  Expressions(Session warehouse, Function<String, Conventions> readSource) {
    this.warehouse = warehouse;
    this.readSource = readSource;
  }

  /**
   * Makes a view's expressions ready. They hold once the warehouse's transaction has committed.
   *
   * @param isNew whether it is yet to be installed, and so may not rest on a guess at a zone
   */
  void translate(ViewDefinition view, boolean isNew) {
    List<Term<AliasColumn>> terms = new ArrayList<>(view.filters());
    view.outputs().values().stream().filter(term -> !term.isColumn()).forEach(terms::add);
    if (terms.isEmpty()) {
      return;
    }
    warehouse.set("standard_conforming_strings", "on");
    Collation warehouses = Collation.ofDatabase(warehouse);
    for (Term<AliasColumn> term : terms) {
      Translation translation =
          new Translation(
              warehouse,
              warehouses,
              view,
              term,
              table -> sources.computeIfAbsent(table.source(), readSource));
      if (isNew) {
        translation.refuseGuessedZone();
      }
      if (translation.reword()) {
        reworded.put(term, translation);
      }
    }
  }

  String sql(Term<AliasColumn> term, Function<AliasColumn, String> nameOf) {
    Translation translation = reworded.get(term);
    return translation == null ? term.sql(nameOf) : translation.sql(nameOf);
  }

  /**
   * What the ledger holds after each source's fingerprint of contents, so that rows which were
   * computed another way are rebuilt. It is empty where all is computed as it is written.
   */
  String signature() {
    List<String> texts = new ArrayList<>();
    reworded.values().forEach(translation -> texts.add(translation.sql(Columns::name)));
    return Signatures.ofRewordings(texts);
  }
}
