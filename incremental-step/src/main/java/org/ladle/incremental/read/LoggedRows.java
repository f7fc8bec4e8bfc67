package org.ladle.incremental.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.ladle.core.spill.SpilledRows;
import org.ladle.database.schema.Column;
import org.ladle.database.sql.Sql;
import org.ladle.database.sql.WorkColumn;
import org.ladle.database.type.ColumnType.Family;
import org.ladle.database.type.CopyLine;
import org.ladle.incremental.plan.Source;
import org.ladle.incremental.plan.TablePlan;
import org.ladle.incremental.settings.Choices.Deletes;
import org.ladle.incremental.stage.LineConverter;
import org.ladle.incremental.stage.Progress;
import org.ladle.incremental.stage.StagingTable;
import org.ladle.incremental.state.AuditProgress;
import org.ladle.incremental.state.Position;

/**
 * Stages the rows of the keys that a log has named, and those that the audit adds. A key that then
 * has no row is deleted.
 */
final class LoggedRows {
  /** The keys in one query. A database plans for each key of several fields on its own. */
  private static final int BATCH = 10_000;

  private static final int COMPOSITE_BATCH = 200;

  /** The most where all go into one query, or where each is a scan for lack of an index. */
  private static final int MOST_BATCHES = 10;

  private final TablePlan plan;
  private final SourceReader reader;
  private final Source source;
  private final Destination to;
  private final List<Column> key;
  private final LoggedKeys keys;
  private final Position stored;
  private final boolean audits;
  private final int batch;
  private final Selection selection;

  /** The keys that may have gone. */
  private final Optional<StagingTable> doubted;

  LoggedRows(
      TablePlan plan,
      SourceReader reader,
      Destination to,
      List<Column> key,
      LoggedKeys keys,
      Position stored,
      boolean audits) {
    this.plan = plan;
    this.reader = reader;
    this.source = reader.source;
    this.to = to;
    this.key = key;
    this.keys = keys;
    this.stored = stored;
    this.audits = audits;
    batch = key.size() == 1 ? BATCH : COMPOSITE_BATCH;
    selection =
        new Selection(
            Sql.NONE,
            OptionalLong.empty(),
            OptionalLong.empty(),
            Optional.empty(),
            stored.watermark,
            false);
    doubted =
        plan.deletes(Deletes.MISSING)
            ? Optional.of(StagingTable.ofLogged(to.work, plan.mapping))
            : Optional.empty();
  }

  /** Nothing where there are too many keys to name, or where a row has come twice. */
  Optional<Changes> read() {
    if (areMany() && !source.incoming.table.get().isIndexedOn(plan.mapping.keyFieldNames())) {
      return Optional.empty();
    }
    StagingTable stage = StagingTable.ofRows(to.work, plan);
    long read = stage(stage);
    if (keys.size() > batch && !hasIntegerKey() && repeatsAKey(stage)) {
      return Optional.empty();
    }
    if (!audits) {
      return changes(stage, Optional.empty(), Optional.empty(), read, stored.audit);
    }
    RowAudit audit = new RowAudit(plan, reader, to, selection, stage);
    Optional<AuditProgress> progress = audit.besideLog(stored, Sql.NONE, doubted);
    return strays(audit)
        .flatMap(
            strays -> {
              long more =
                  strays.equals(Sql.NONE)
                      ? 0
                      : stage.fill(to.rejects.kept(), lines -> copy(strays, lines));
              if (more > 0 && repeatsAKey(stage)) {
                return Optional.empty();
              }
              return changes(
                  stage,
                  Optional.empty(),
                  Optional.of(audit.hidden),
                  read + audit.added() + more,
                  progress);
            });
  }

  private long stage(StagingTable stage) {
    Transfer any = transfer(Sql.NONE);
    try (SpilledRows unmatched = new SpilledRows()) {
      AtomicLong copied = new AtomicLong();
      boolean isBinary =
          any.isBinaryInto(stage)
              && any.attempt(
                  () -> copied.set(inBatches(some -> transfer(some).into(stage), unmatched)));
      long read =
          isBinary
              ? stage.filled(copied.get())
              : stage.fill(lines -> inBatches(some -> copy(some, lines), unmatched));
      doubt(
          lines ->
              LongStream.rangeClosed(1, unmatched.size())
                  .forEach(n -> lines.addLine(unmatched.line(n))));
      return read;
    }
  }

  /**
   * Two spellings in two queries may have found one row. Only a single read tells that from two
   * rows that the target takes for one.
   */
  private boolean repeatsAKey(StagingTable stage) {
    String repeated =
        String.format(
            " FROM %s s GROUP BY %s HAVING count(*) > 1",
            stage.table, WorkColumn.list(plan.mapping.keyFields, "s"));
    return plan.isKeyed && to.work.first("count(*)", repeated).isPresent();
  }

  /** Has the rows of each batch's condition copied, and notes the keys that may have none. */
  private long inBatches(ToLongFunction<String> copying, SpilledRows unmatched) {
    Progress progress = new Progress(reader.context);
    AtomicLong read = new AtomicLong();
    Consumer<List<byte[]>> copy =
        some -> {
          long found = copying.applyAsLong(condition(some));
          read.addAndGet(found);
          some.forEach(any -> progress.advance());
          if (doubted.isPresent() && (found != some.size() || !plan.mirrorsTable())) {
            some.forEach(unmatched::addLine);
          }
        };
    keys.inBatches(
        hasIntegerKey() ? MOST_BATCHES * batch : batch,
        many -> {
          // A range costs the same however many keys it has.
          int size = isRange(many) ? many.size() : batch;
          for (int from = 0; from < many.size(); from += size) {
            copy.accept(many.subList(from, Math.min(many.size(), from + size)));
          }
        });
    return read.get();
  }

  private Transfer transfer(String condition) {
    return new Transfer(plan, to.work, reader, source.from(condition));
  }

  private long copy(String condition, LineConverter lines) {
    return reader.copy(
        source.fields(plan.mapping.read()), source.from(condition), to.rejects.keeping(lines));
  }

  /** The same behind an Input. Steps between may drop rows, so the source is asked for its keys. */
  Optional<Changes> throughInput(IncomingHop hop) {
    if (areMany()) {
      return Optional.empty();
    }
    List<String> conditions = new ArrayList<>(Collections.singletonList(Sql.NONE));
    keys.inBatches(batch, some -> conditions.add(condition(some)));
    String named = Sql.any(conditions, condition -> condition);
    doubt(lines -> keys.inBatches(batch, some -> some.forEach(lines::addLine)));
    Optional<InputAudit> audit =
        audits ? Optional.of(new InputAudit(plan, reader, to, selection)) : Optional.empty();
    Optional<AuditProgress> progress =
        audit.isPresent() ? audit.get().besideLog(stored, named, doubted) : stored.audit;
    String wanted =
        audit
            .map(
                each ->
                    KeyList.either(
                        KeyList.either(named, each.resent()), strays(each).orElse(Sql.ALL)))
            .orElse(named);
    if (wanted.equals(Sql.ALL)) {
      return Optional.empty();
    }
    Optional<KeyScan> scan = doubted.map(any -> KeyScan.among(plan, reader, to, wanted));
    InputHandoff input = InputHandoff.of(reader.context, plan.run.step);
    try {
      StagingTable stage = StagingTable.ofRows(to.work, plan);
      long read = input.stage(plan, reader, wanted, hop, to, stage);
      scan.ifPresent(each -> each.requireAll(stage));
      audit.ifPresent(each -> each.dropBystanders(stage, named));
      return changes(stage, scan, audit.map(each -> each.hidden), read, progress);
    } finally {
      input.abandon();
    }
  }

  private boolean hasIntegerKey() {
    return key.stream().allMatch(field -> field.type().family() == Family.INTEGER);
  }

  private boolean areMany() {
    return keys.size() > (long) MOST_BATCHES * batch;
  }

  private String condition(List<byte[]> some) {
    if (key.size() == 1 && hasIntegerKey()) {
      // Bare numbers are parsed much faster than casts.
      return key.get(0).sql()
          + (isRange(some)
              ? " BETWEEN " + number(some.get(0)) + " AND " + number(some.get(some.size() - 1))
              : " IN (" + Sql.list(some, LoggedRows::number) + ")");
    }
    return KeyList.naming(source.sql, key, some.stream().map(CopyLine::cells).collect(toList()));
  }

  /** Whether they are consecutive numbers. Only those without a sign come in their order. */
  private boolean isRange(List<byte[]> sorted) {
    if (key.size() > 1 || !hasIntegerKey()) {
      return false;
    }
    BigInteger first = new BigInteger(number(sorted.get(0)));
    BigInteger last = new BigInteger(number(sorted.get(sorted.size() - 1)));
    return last.subtract(first).equals(BigInteger.valueOf(sorted.size() - 1L))
        && sorted.stream().noneMatch(line -> line[0] == '-');
  }

  private static String number(byte[] line) {
    return new String(line, 0, line.length - 1, UTF_8);
  }

  /** A key that the target cannot hold is not in it. */
  private void doubt(Consumer<LineConverter> lines) {
    doubted
        .filter(table -> table.fill(lines) > 0)
        .ifPresent(
            table -> to.work.update("DELETE FROM " + table.table + " WHERE cause IS NOT NULL"));
  }

  /**
   * Doubts the keys that the audit has met in the target alone, and gives the condition for them if
   * they can be listed. The source may yet have them, in another range or spelling.
   */
  private Optional<String> strays(Audit audit) {
    if (!audit.strays.table().isPresent()) {
      return Optional.of(Sql.NONE);
    }
    String rows = " FROM " + audit.strays.table().get() + " s";
    String names = WorkColumn.names(plan.mapping.keys);
    to.work.update(
        "INSERT INTO " + doubted.get().table + " (" + names + ") SELECT " + names + rows);
    audit.hidden.add(rows);
    return KeyList.of(plan.mapping.businessKeys(), source, to.work, rows);
  }

  private Optional<Changes> changes(
      StagingTable stage,
      Optional<KeyScan> scan,
      Optional<HiddenKeys> hidden,
      long read,
      Optional<AuditProgress> progress) {
    Optional<StagingTable> gone = doubted.filter(table -> to.work.db.has(" FROM " + table.table));
    if (gone.isPresent()) {
      plan.requireRows(read > 0 || reader.hasMoreThan(0));
    }
    return Optional.of(
        QueryFinder.changes(
            Optional.of(Delivery.ofLog(stage, scan, gone, hidden)), read, selection, progress));
  }
}
