package io.rowsync.source;

import static java.util.Objects.requireNonNull;

import io.rowsync.source.config.DocumentSpec;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.plan.Planners;
import io.rowsync.source.sync.Definition;
import java.sql.SQLException;
import java.util.List;

/** What a connector would deal out to its tasks, if it started now. */
public final class Definitions {
  private Definitions() {}

  public static List<Definition> of(SourceConfig config, Planners planners) throws SQLException {
    TableWatcher watcher = new TableWatcher(config);
    watcher.refresh();
    List<String> documents = config.documents().stream().map(DocumentSpec::name).toList();
    return new Assignment(requireNonNull(watcher.tables()), documents)
        .definitions(planners, config);
  }
}
