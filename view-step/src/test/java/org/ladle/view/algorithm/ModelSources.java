package org.ladle.view.algorithm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Sources in memory that remember every state they have had. */
final class ModelSources {
  /** A row that a transaction inserted (+1) or deleted (-1). */
  record Write(int table, List<Integer> row, int sign) {}

  private static final int KEYS = 3;

  private final Shape shape;
  private final List<List<List<Write>>> logs = new ArrayList<>();

  /** For each table, its rows after each of its source's transactions, from 0. */
  private final List<List<List<List<Integer>>>> history = new ArrayList<>();

  ModelSources(Shape shape) {
    this.shape = shape;
    for (int source = 0; source < shape.sourceCount(); source++) {
      logs.add(new ArrayList<>());
    }
    shape.sources().forEach(source -> history.add(new ArrayList<>(List.of(List.of()))));
  }

  List<List<Write>> log(int source) {
    return logs.get(source);
  }

  /** The number of each source's transactions so far. */
  List<Integer> now() {
    return logs.stream().map(List::size).toList();
  }

  List<List<Integer>> rows(int table) {
    return history.get(table).get(history.get(table).size() - 1);
  }

  /** All tables, after so many transactions of each source. */
  List<List<List<Integer>>> tablesAt(List<Integer> position) {
    List<List<List<Integer>>> tables = new ArrayList<>();
    for (int table = 0; table < history.size(); table++) {
      tables.add(history.get(table).get(position.get(shape.sources().get(table))));
    }
    return tables;
  }

  void commit(Write... writes) {
    int source = shape.sources().get(writes[0].table());
    logs.get(source).add(List.of(writes));
    for (int table : tablesOf(source)) {
      history.get(table).add(after(table, List.of(writes)));
    }
  }

  /** Commits one to three inserts, deletes and updates, on any tables of one source. */
  void commitAtRandom(Random random, int source) {
    List<Integer> tables = tablesOf(source);
    List<Write> writes = new ArrayList<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      int table = tables.get(random.nextInt(tables.size()));
      int key = shape.keyed() ? random.nextInt(KEYS) : 0;
      List<List<Integer>> old =
          after(table, writes).stream().filter(row -> row.get(0) == key).toList();
      boolean deletes = shape.keyed() ? !old.isEmpty() : old.size() > random.nextInt(KEYS + 1);
      if (deletes) {
        writes.add(new Write(table, old.get(random.nextInt(old.size())), -1));
      }
      if (!deletes || random.nextBoolean()) {
        writes.add(new Write(table, Arrays.asList(key, value(random), value(random)), 1));
      }
    }
    commit(writes.toArray(Write[]::new));
  }

  private List<List<Integer>> after(int table, List<Write> writes) {
    List<List<Integer>> rows = new ArrayList<>(rows(table));
    for (Write write : writes) {
      if (write.table() == table && write.sign() > 0) {
        rows.add(write.row());
      } else if (write.table() == table) {
        rows.remove(write.row());
      }
    }
    return rows;
  }

  private List<Integer> tablesOf(int source) {
    List<Integer> tables = new ArrayList<>();
    for (int table = 0; table < shape.sources().size(); table++) {
      if (shape.sources().get(table) == source) {
        tables.add(table);
      }
    }
    return tables;
  }

  private static Integer value(Random random) {
    return random.nextInt(7) == 0 ? null : random.nextInt(2);
  }
}
