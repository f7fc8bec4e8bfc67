package org.ladle.incremental;

/** The values of the settings that offer a choice. Their names, in lower case, are stored. */
final class Choices {
  private Choices() {}

  enum SourceKind {
    TABLE,
    QUERY,
    STREAM
  }

  /** The sources that the Input can have. */
  enum InputKind {
    TABLE,
    QUERY
  }

  enum Scenario {
    INSERT_ONLY,
    UPDATE_ONLY,
    INSERT_UPDATE,
    INSERT_UPDATE_DELETE;

    boolean inserts() {
      return this != UPDATE_ONLY;
    }

    boolean updates() {
      return this != INSERT_ONLY;
    }

    boolean deletes() {
      return this == INSERT_UPDATE_DELETE;
    }
  }

  enum Detect {
    TIMESTAMP,
    COMPARE
  }

  enum OnChange {
    UPDATE,
    KEEP,
    OMIT,
    OVERWRITE,
    IGNORE;

    boolean needsHistory() {
      return this == OVERWRITE || this == IGNORE;
    }

    /** Whether the target's current row takes a changed value. */
    boolean follows() {
      return this != KEEP && this != OMIT;
    }
  }

  enum NewFields {
    FAIL,
    IGNORE,
    ADD
  }

  enum Keep {
    HIGHEST,
    LOWEST
  }

  enum NullTimestamps {
    LOAD,
    FAIL
  }

  enum Deletes {
    MISSING,
    MARKED
  }

  enum OnReferencedDelete {
    FAIL,
    DELETE_FACTS,
    NULL_ROW
  }

  enum OnMissing {
    NULL_ROW,
    INSERT,
    REJECT,
    FAIL;

    boolean fallsToNullRow() {
      return this == NULL_ROW || this == INSERT;
    }
  }

  enum History {
    NONE,
    TYPE2
  }

  enum Output {
    SUMMARY,
    CHANGES
  }
}
