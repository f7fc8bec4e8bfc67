package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.ALLOW_EMPTY_SOURCE;
import static org.ladle.incremental.LoadSettings.DELETES;
import static org.ladle.incremental.LoadSettings.FACTS;
import static org.ladle.incremental.LoadSettings.FACT_COLUMN;
import static org.ladle.incremental.LoadSettings.FACT_SCHEMA;
import static org.ladle.incremental.LoadSettings.FACT_TABLE;
import static org.ladle.incremental.LoadSettings.MAX_DELETE_PERCENT;
import static org.ladle.incremental.LoadSettings.ON_REFERENCED_DELETE;
import static org.ladle.incremental.LoadSettings.SCENARIO;
import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.ladle.core.setting.Settings;
import org.ladle.database.Column;
import org.ladle.database.ForeignKey;
import org.ladle.database.Table;
import org.ladle.database.TableName;
import org.ladle.incremental.Choices.Deletes;
import org.ladle.incremental.Choices.OnReferencedDelete;

/** How a load deletes, and what points at the rows that it may remove. */
final class DeletePlan {
  final Deletes kind;
  final int maxPercent;
  final boolean allowsEmptySource;
  final OnReferencedDelete onReferenced;

  /** Whether a delete takes the row out of the table, so that facts can lose it. */
  final boolean removesRows;

  /** Discovered and declared references; none where deleted rows stay in the table. */
  final List<ForeignKey> references = new ArrayList<>();

  DeletePlan(Inspection inspection, TargetDraft target, Shape shape, Managed managed) {
    Settings settings = inspection.surroundings.settings();
    kind = settings.get(DELETES);
    maxPercent = settings.get(MAX_DELETE_PERCENT);
    allowsEmptySource = settings.get(ALLOW_EMPTY_SOURCE);
    onReferenced = settings.get(ON_REFERENCED_DELETE);
    removesRows = LoadSettings.removesRows(settings);
    if (removesRows && target.table.isPresent()) {
      target.session.catalog().foreignKeys(target.name).stream()
          .filter(key -> key.to().equals(target.name))
          .forEach(references::add);
    }
    List<String> referenced =
        managed.surrogate.map(c -> Collections.singletonList(c.name())).orElse(shape.keyColumns());
    for (Settings row : settings.rows(FACTS)) {
      declared(inspection, row, target, shape, referenced)
          .filter(key -> references.stream().noneMatch(k -> k.toString().equals(key.toString())))
          .ifPresent(references::add);
    }
    if (hasSelfReference() && !target.session.dialect().isPostgres()) {
      inspection.problems.add(
          SCENARIO,
          TEXT.get("target.self_reference", target.name, target.session.dialect().product()));
    }
  }

  boolean hasSelfReference() {
    return references.stream().anyMatch(ForeignKey::isSelfReference);
  }

  private static Optional<ForeignKey> declared(
      Inspection inspection,
      Settings row,
      TargetDraft target,
      Shape shape,
      List<String> referenced) {
    if (!row.has(FACT_TABLE) || !row.has(FACT_COLUMN)) {
      return Optional.empty();
    }
    String schema = row.find(FACT_SCHEMA).orElse(target.name.schema());
    List<String> columns = new ArrayList<>();
    TableName from = target.name;
    if (!target.table.isPresent() && from.equals(new TableName(schema, row.get(FACT_TABLE)))) {
      LoadSettings.listed(row.get(FACT_COLUMN), Collections.emptyList()).stream()
          .filter(name -> shape.filling(name).isPresent())
          .forEach(columns::add);
    } else {
      Optional<Table> table =
          inspection.table(target.session, Optional.of(schema), row.get(FACT_TABLE), FACTS);
      if (!table.isPresent()) {
        return Optional.empty();
      }
      from = table.get().name();
      for (String name : LoadSettings.listed(row.get(FACT_COLUMN), table.get().columnNames())) {
        columns.add(inspection.column(table.get(), name, FACTS).map(Column::name).orElse(name));
      }
    }
    if (columns.size() != referenced.size()) {
      inspection.problems.add(
          FACTS, TEXT.get("fact.counts", row.get(FACT_COLUMN), String.join(", ", referenced)));
      return Optional.empty();
    }
    return Optional.of(new ForeignKey(from, columns, target.name, referenced));
  }
}
