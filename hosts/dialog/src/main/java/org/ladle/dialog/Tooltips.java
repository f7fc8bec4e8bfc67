package org.ladle.dialog;

import java.text.BreakIterator;

/** Texts as SWT must be given them. */
final class Tooltips {
  private static final int LINE = 80;

  private Tooltips() {}

  /** Help in short lines, since Windows does not wrap a tooltip. */
  static String of(String help) {
    BreakIterator breaks = BreakIterator.getLineInstance();
    breaks.setText(help);
    StringBuilder lines = new StringBuilder();
    int lineStart = 0;
    for (int start = 0, end = breaks.next();
        end != BreakIterator.DONE;
        start = end, end = breaks.next()) {
      if (end - lineStart > LINE && start > lineStart) {
        lines.append('\n');
        lineStart = start;
      }
      lines.append(help, start, end);
    }
    return literal(lines.toString());
  }

  /** A single ampersand would mark a shortcut key. */
  static String literal(String text) {
    return text.replace("&", "&&");
  }
}
