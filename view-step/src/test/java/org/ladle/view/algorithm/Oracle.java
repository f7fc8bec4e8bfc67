package org.ladle.view.algorithm;

import java.util.ArrayList;
import java.util.List;

/** Computes a view from whole tables by nested loops. It knows nothing of changes or counts. */
final class Oracle {
  private Oracle() {}

  /** The view's rows as sorted texts. */
  static List<String> compute(Shape.Query view, List<List<List<Integer>>> tables) {
    List<String> result = new ArrayList<>();
    extend(view, tables, new ArrayList<>(), result);
    result.sort(null);
    return result;
  }

  private static void extend(
      Shape.Query view,
      List<List<List<Integer>>> tables,
      List<List<Integer>> chosen,
      List<String> result) {
    if (chosen.size() < view.tables().size()) {
      for (List<Integer> row : tables.get(view.tables().get(chosen.size()))) {
        chosen.add(row);
        extend(view, tables, chosen, result);
        chosen.remove(chosen.size() - 1);
      }
      return;
    }
    for (Shape.On on : view.joins()) {
      Integer left = chosen.get(on.left()).get(on.leftColumn());
      if (left == null || !left.equals(chosen.get(on.right()).get(on.rightColumn()))) {
        return;
      }
    }
    StringBuilder text = new StringBuilder();
    chosen.forEach(row -> text.append(row.get(1)).append(',').append(row.get(2)).append(';'));
    result.add(text.toString());
  }
}
