package org.ladle.view.algorithm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Painting (Zhuge, Wiener and Garcia-Molina, 1997): the merge process that moves several views
 * together. Its table has a row per change and a column per view. A row is applied when it has no
 * white cell, together with the rows that share an action list with it. Only prefixes are
 * committed, so that one number tells what the views reflect.
 */
final class Painting {
  private enum Colour {
    /** The change does not concern the view. */
    BLACK,
    /** The view's action list is awaited. */
    WHITE,
    /** The list is here. */
    RED
  }

  private final ChangeQueue queue;
  private final List<JoinGraph> views;
  private final Warehouse warehouse;

  /** The rows after the grey ones, which have been applied and are only counted. */
  private final List<Row> rows = new ArrayList<>();

  private int grey;

  Painting(ChangeQueue queue, List<JoinGraph> views, Warehouse warehouse) {
    this.queue = queue;
    this.views = views;
    this.warehouse = warehouse;
  }

  /** Takes a view's action list for its changes up to this one, and applies what is then ready. */
  void receive(int view, List<Action> actions, int upTo) {
    while (grey + rows.size() < upTo) {
      rows.add(new Row(grey + rows.size() + 1));
    }
    List<Row> covered = new ArrayList<>();
    for (Row row : rows) {
      if (row.change <= upTo && row.cells[view] == Colour.WHITE) {
        row.cells[view] = Colour.RED;
        covered.add(row);
      }
    }
    if (!covered.isEmpty()) {
      Row first = covered.get(0);
      first.actions.addAll(actions);
      first.tiedTo = Math.max(first.tiedTo, covered.get(covered.size() - 1).change);
    }
    for (int ready = readyRows(); ready > 0; ready = readyRows()) {
      apply(rows.subList(0, ready));
    }
  }

  /** The length of the shortest prefix that has no white cell and splits no action list, or 0. */
  private int readyRows() {
    int closure = 0;
    for (Row row : rows) {
      if (Arrays.asList(row.cells).contains(Colour.WHITE)) {
        break;
      }
      closure = Math.max(closure, row.tiedTo);
      if (closure == row.change) {
        return row.change - grey;
      }
    }
    return 0;
  }

  private void apply(List<Row> prefix) {
    List<Action> actions = new ArrayList<>();
    prefix.forEach(row -> actions.addAll(row.actions));
    grey += prefix.size();
    prefix.clear();
    warehouse.commit(Collections.unmodifiableList(actions), grey);
  }

  private final class Row {
    final int change;
    final Colour[] cells = new Colour[views.size()];

    /** The lists that start at this row. */
    final List<Action> actions = new ArrayList<>();

    /** The last row that one of those lists covers. */
    int tiedTo;

    Row(int change) {
      this.change = change;
      this.tiedTo = change;
      Arrays.setAll(
          cells, view -> queue.concerns(views.get(view), change) ? Colour.WHITE : Colour.BLACK);
    }
  }
}
