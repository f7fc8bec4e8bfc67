package org.ladle.view.definition;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.ladle.core.Messages;
import org.ladle.view.algorithm.Consistency;

/** Views that are kept together, and the tables that they read. */
public final class Group {
  static final Messages TEXT = Messages.of(Group.class);

  private final Consistency consistency;
  private final List<ViewDefinition> views;
  private final List<SourceTable> tables;

  public Group(Consistency consistency, List<ViewDefinition> views) {
    this.consistency = consistency;
    this.views = Collections.unmodifiableList(new ArrayList<>(views));
    this.tables =
        Collections.unmodifiableList(
            views.stream()
                .flatMap(view -> view.tables().stream())
                .distinct()
                .sorted(Comparator.comparing(SourceTable::storedName))
                .collect(toList()));
  }

  public Consistency consistency() {
    return consistency;
  }

  public List<ViewDefinition> views() {
    return views;
  }

  /** In an order that does not depend on that of the views. */
  public List<SourceTable> tables() {
    return tables;
  }

  public List<SourceTable> tablesOf(String source) {
    return tables.stream().filter(table -> table.source().equals(source)).collect(toList());
  }

  /** The sources that a view reads. */
  public List<String> sources() {
    return tables.stream().map(SourceTable::source).distinct().collect(toList());
  }

  /** Whether each source transaction needs a number of its own. */
  public boolean takesSingleTransactions() {
    return views.stream().anyMatch(view -> view.algorithm().takesSingleTransactions());
  }
}
