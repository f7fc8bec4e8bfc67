package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TimeZone;
import org.ladle.core.step.Outlet;
import org.ladle.core.step.RunContext;
import org.ladle.core.step.RunContext.Counter;
import org.ladle.database.Column;
import org.ladle.database.DatabaseException;
import org.ladle.database.Session;
import org.ladle.database.Sql;

/** Emits a source's new rows. */
final class InputRun {
  private final Source source;
  private final Optional<String> order;

  InputRun(Source source, Optional<String> order) {
    this.source = source;
    this.order = order;
  }

  /** Reads what the loader asks for, from the loader's snapshot. */
  void shared(RunContext context, String loaderName) {
    SharedRun shared = SharedRun.of(context, loaderName);
    shared.borrow(
        context, (snapshot, condition) -> emit(context, snapshot, condition, shared.movedSeconds));
  }

  /**
   * Reads from the target's highest timestamp, less the look-back.
   *
   * @param column the target's column for the watermark, if rows are read by one
   */
  void alone(RunContext context, Target target, Optional<Column> column) {
    context.warn(TEXT.get("input.alone", target.name));
    try (Snapshot snapshot = Snapshot.take(source, context)) {
      OptionalLong from = OptionalLong.empty();
      if (column.isPresent()) {
        try (Session session = Session.openAny(target.connector, context)) {
          session.begin(Session.Mode.SNAPSHOT, source.lockTimeoutSeconds).useZone(source.zone);
          String rows =
              " FROM "
                  + target.relation()
                  + " WHERE "
                  + target.filter.map(Sql::enclosed).orElse("true");
          OptionalLong newest = Watermark.newest(session, column.get(), rows, snapshot);
          from = newest.isPresent() ? OptionalLong.of(snapshot.behind(newest.getAsLong())) : newest;
        }
      }
      String condition = snapshot.condition(from);
      context.log(TEXT.get("run.reading", "SELECT *" + source.from(condition)));
      emit(context, snapshot, condition, new HashSet<>());
    }
  }

  private void emit(
      RunContext context, Snapshot snapshot, String condition, Set<Long> movedSeconds) {
    List<Column> fields = source.incoming.fields;
    snapshot.requireTimestamps(condition, source.primaryKey());
    RowDecoder decoder =
        new RowDecoder(
            fields,
            source.primaryKey(),
            moved -> {
              if (movedSeconds.isEmpty()) {
                context.warn(TEXT.get("input.moved", moved.text, TimeZone.getDefault().getID()));
              }
              movedSeconds.add(Math.floorDiv(moved.getTime(), 1000L));
            });
    Outlet outlet = context.output(HostTypes.layout(fields));
    String rows = source.from(condition) + order.map(terms -> " ORDER BY " + terms).orElse("");
    try {
      snapshot.copy(
          fields,
          rows,
          line -> {
            context.count(Counter.INPUT, 1);
            outlet.emit(decoder.row(line));
          });
    } catch (DatabaseException | OutOfMemoryError e) {
      throw Limits.explain(e);
    }
  }
}
