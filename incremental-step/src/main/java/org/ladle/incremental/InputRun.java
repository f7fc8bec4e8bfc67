package org.ladle.incremental;

import static org.ladle.incremental.LoadSettings.TEXT;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TimeZone;
import java.util.function.Consumer;
import org.ladle.core.LadleException;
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

  /**
   * Reads what the loader asks for, from the loader's snapshot.
   *
   * @param isNext whether the rows go to the loader and to no other step
   */
  void shared(RunContext context, String loaderName, boolean isNext) {
    SharedRun shared = SharedRun.of(context, loaderName);
    Consumer<WallClock> onMoved =
        isNext
            ? moved -> shared.movedSeconds.add(Math.floorDiv(moved.getTime(), 1000L))
            : InputRun::refuse;
    shared.borrow(context, (snapshot, condition) -> emit(context, snapshot, condition, onMoved));
  }

  /**
   * Reads from the target's highest timestamp, less the look-back.
   *
   * @param column the target's column for the watermark, if rows are read by one
   */
  void alone(RunContext context, Target target, Optional<Column> column) {
    context.warn(TEXT.get("input.alone", target.name));
    try (Snapshot snapshot = Snapshot.take(source, context)) {
      OptionalLong from =
          column.map(found -> start(context, snapshot, target, found)).orElse(OptionalLong.empty());
      String condition = snapshot.condition(from);
      context.log(TEXT.get("run.reading", "SELECT *" + source.from(condition)));
      emit(context, snapshot, condition, InputRun::refuse);
    }
  }

  /**
   * With no record of earlier runs, only the target's own rows can show that it has the old ones.
   */
  private OptionalLong start(RunContext context, Snapshot snapshot, Target target, Column column) {
    try (Session session = Session.openAny(target.connector, context)) {
      session.begin(Session.Mode.SNAPSHOT, source.lockTimeoutSeconds).useZone(source.zone);
      String rows =
          " FROM "
              + target.relation()
              + " WHERE "
              + target.filter.map(Sql::enclosed).orElse("true");
      OptionalLong newest = Watermark.newest(session, column, rows, snapshot);
      if (!newest.isPresent()) {
        return newest;
      }
      long from = snapshot.behind(newest.getAsLong());
      if (OldRows.ofSource(snapshot, from)
          .exceed(OldRows.ofTarget(session, column, rows, source, from))) {
        context.log(TEXT.get("watermark.doubted"));
        return OptionalLong.empty();
      }
      return OptionalLong.of(from);
    }
  }

  /** Only the loader can read such a time as it was. Any other step would see it an hour later. */
  private static void refuse(WallClock moved) {
    throw new LadleException(TEXT.get("input.moved", moved.text, TimeZone.getDefault().getID()));
  }

  private void emit(
      RunContext context, Snapshot snapshot, String condition, Consumer<WallClock> onMoved) {
    List<Column> fields = source.incoming.fields;
    snapshot.requireTimestamps(condition, source.primaryKey());
    RowDecoder decoder = new RowDecoder(fields, source.primaryKey(), onMoved);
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
