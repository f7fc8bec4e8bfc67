package org.ladle.database.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.ladle.core.LadleException;
import org.ladle.database.schema.Column;
import org.ladle.database.schema.ForeignKey;
import org.ladle.database.schema.Table;
import org.ladle.database.schema.TableColumn;
import org.ladle.database.schema.TableName;
import org.ladle.database.sql.TargetSyntax;
import org.ladle.database.type.ColumnType;
import org.ladle.database.type.Conversion;

/**
 * Writes a session's database. What only some can do is optional, and a plan refuses the settings
 * that need it.
 */
public interface TargetDialect {
  /** What all runs lock to take turns on a table, whatever their release. */
  static UUID lockId(TableName table) {
    return UUID.nameUUIDFromBytes(("ladle " + table.sql()).getBytes(UTF_8));
  }

  TargetSyntax syntax();

  TemporaryTables temporaryTables();

  /** A statement of the loader's standard SQL in the words that this database has. */
  default String rewrite(String statement) {
    return statement;
  }

  /** Why the database cannot be loaded at all, if it cannot. */
  default Optional<String> obstacle() {
    return Optional.empty();
  }

  /**
   * Why a load cannot write an existing table.
   *
   * @param updated the columns that it updates
   * @param releasesFacts whether it repoints or deletes the facts of the rows that it removes
   */
  default List<String> obstacles(Table table, Collection<String> updated, boolean releasesFacts) {
    return Collections.emptyList();
  }

  /**
   * Why a lookup cannot trust what it compares in a dimension, if it cannot.
   *
   * @param bounds the columns that tell when a version held
   */
  default Optional<String> lookupObstacle(
      TableName dimension, List<Column> matched, List<Column> bounds) {
    return Optional.empty();
  }

  default Optional<Rebuilder> rebuilder() {
    return Optional.empty();
  }

  default Optional<DirectInsert> directInsert() {
    return Optional.empty();
  }

  /**
   * What follows an INSERT of rows {@code s} to make it update the rows that have their key, where
   * that is the fast way and no other index can take a row for present.
   */
  default Optional<String> upserting(
      TableName table, List<String> key, Map<Column, String> values) {
    return Optional.empty();
  }

  /**
   * Readies an empty table for rows that may be very many, and gives what must follow them in the
   * same transaction. Readers may have to wait for its end.
   */
  default Runnable deferIndexes(TableName table, BooleanSupplier areMany) {
    return () -> {};
  }

  // The transaction.

  /** Readies a transaction that has just begun for a load into this table. */
  void prepare(TableName table);

  /** Waits for other runs that use the table, and holds them off until this one ends. */
  void lock(TableName table, boolean exclusive);

  /**
   * Lets a transaction that has its locks, and has written only temporary tables, see what the runs
   * before it have committed.
   */
  default void catchUp() {}

  /** Makes deferred constraints speak now, while their rows can still be found. */
  void checkConstraints();

  /** Nothing where every statement must leave every foreign key whole. */
  default Optional<KeySuspension> keySuspension() {
    return Optional.empty();
  }

  /** Whether CREATE and ALTER are part of the transaction. If not, see {@link Database#define}. */
  boolean undoesDefinitions();

  // Ladle's own tables.

  /** The tables of this name, in all schemas, that the session may read. */
  List<TableName> readableTables(String name);

  /**
   * Creates one, unless it is there or another run has just made it; tells whether it may be new.
   */
  boolean createIfMissing(TableName table, String columns);

  /** Indexes a table that has just been created, where that does not end the transaction. */
  void indexNewTable(TableName table, List<String> columns);

  /** False if the role is known not to be allowed to read and add to one, or to create it. */
  boolean mayKeepRecords(TableName table);

  // The target's columns.

  /**
   * The type to create for a source's, so that all its values fit.
   *
   * @param keyColumns the number of the key's columns if it is one of them, else 0
   * @param row the types of all fields
   */
  ColumnType toCreate(ColumnType type, int keyColumns, List<ColumnType> row);

  /**
   * The statement that gives a column this wider type and leaves all else as it is, unless the role
   * or something that depends on the column is known to stand in the way.
   */
  Optional<String> widening(TableName table, Column wider);

  /** The statement that changes a type in one of Ladle's own tables, which may have an index. */
  default String retyping(TableName table, Column column) {
    return syntax().changeType(table, column);
  }

  /**
   * Makes a column that numbers itself go on past the numbers that it has been given.
   *
   * @return the sequence that stays behind, because the role may not set it
   */
  default Optional<String> skipGivenNumbers(TableName table, Column column) {
    return Optional.empty();
  }

  /** For each unique index, the columns that it depends on, also through expressions. */
  List<List<String>> uniqueColumns(TableName table);

  /**
   * The table's column that a view's column shows, or else that column itself. A view stands for
   * itself if it computes the column, takes it from a UNION, or shows one that does not tell its
   * table's rows apart.
   */
  TableColumn origin(TableColumn column);

  /**
   * Readies the joins to a table by a key, and tells whether an index serves them. Where none does,
   * they take one pass over the table.
   *
   * @param indexed whether an index starts with one of the key's columns
   * @param constant the column, if any, in which all rows of the load have one value
   */
  default boolean joinsByIndex(
      Table table, List<String> key, Optional<String> constant, boolean indexed) {
    return indexed;
  }

  // Values.

  /**
   * What the database would change without an error, of a text that already fits the column's type.
   */
  default Optional<Conversion> check(Column column) {
    return Optional.empty();
  }

  /** One of Ladle's messages as a constant that the database can store. */
  default String storable(String message) {
    return syntax().literal(message);
  }

  /** The way to an expression that is the same for all spellings of a key. */
  UnaryOperator<String> folding(Spelling spelling);

  /** Whether a column's range of times includes this constant. */
  default boolean isInRange(Column column, String time) {
    return true;
  }

  // What happens to a write.

  /** Whether a trigger, a rule or a policy may drop or change what is written to a table. */
  boolean mayAlterWrites(TableName table);

  /** The columns that may take a value of their own when an UPDATE does not set them. */
  default List<String> stampedOnUpdate(TableName table) {
    return Collections.emptyList();
  }

  /** Whether a NOT NULL column with a default may take that for NULL, without an error. */
  default boolean replacesNulls() {
    return false;
  }

  /** Whether an UPDATE counts all rows that it finds, and not only those that differed. */
  boolean countsAllUpdatedRows();

  /** Whether one statement can insert or delete rows that point at each other. */
  boolean deletesSelfReferences();

  /** Whether a foreign key refuses the deletion of a row that it points at. */
  boolean restrictsDeletes(ForeignKey key);

  /** Whether it deletes its rows with those that they point at. */
  boolean cascadesDeletes(ForeignKey key);

  /**
   * A foreign key that cascades acts on all facts, whatever the session may see. So rows are
   * removed from a table only where it sees all such keys, and all their facts.
   *
   * @throws LadleException with the right to grant, if it does not
   */
  void requireVisibleReferences(TableName table);

  /** The same for facts that point at the table without a foreign key, which would be orphans. */
  default void requireVisibleFacts(TableName table, TableName facts) {}
}
