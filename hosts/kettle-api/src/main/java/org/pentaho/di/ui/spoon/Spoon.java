package org.pentaho.di.ui.spoon;

import org.pentaho.di.core.gui.UndoInterface;

public class Spoon {
  public static native Spoon getInstance();

  public native void addUndoNew(
      UndoInterface owner, Object[] added, int[] positions, boolean withPrevious);

  public native void addUndoDelete(
      UndoInterface owner, Object[] removed, int[] positions, boolean withPrevious);

  public native void addUndoChange(
      UndoInterface owner, Object[] before, Object[] after, int[] positions, boolean withPrevious);

  public native void refreshTree();
}
