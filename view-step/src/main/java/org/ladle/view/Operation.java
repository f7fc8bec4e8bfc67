package org.ladle.view;

/** What a run of the step does. */
enum Operation {
  MAINTAIN,
  INSTALL,
  PRINT_DDL,
  VERIFY,
  REBUILD,
  UNINSTALL;

  /** Whether it commits rows to the views. */
  boolean loads() {
    return this == MAINTAIN || this == INSTALL || this == REBUILD;
  }

  boolean changesAnything() {
    return this != PRINT_DDL && this != VERIFY;
  }

  /** Whether the group must have been installed just as the settings describe it. */
  boolean needsInstalledGroup() {
    return this == MAINTAIN || this == VERIFY || this == REBUILD;
  }
}
