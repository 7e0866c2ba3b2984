package io.rowsync.source.plan;

import io.rowsync.source.build.DocumentBuilder;
import io.rowsync.source.build.ReadAhead;
import io.rowsync.source.build.Root;
import io.rowsync.source.build.RootReader;
import io.rowsync.source.build.SqlDocumentBuilder;
import io.rowsync.source.config.DocumentSpec;
import io.rowsync.source.config.NamedTable;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.config.TopicNames;
import io.rowsync.source.db.Catalog;
import io.rowsync.source.db.Database;
import io.rowsync.source.db.Table;
import io.rowsync.source.db.TableName;
import io.rowsync.source.sync.Definition;
import io.rowsync.source.time.Time;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Makes the definitions of a config, all on one database connection. */
public final class Planners implements AutoCloseable {
  /** The server runs an untraced query anew for each page, so those pages are as large as fit. */
  private static final int UNTRACED_PAGE_ROWS = 100_000;

  final Database database;
  final SourceConfig config;
  final Catalog catalog;
  final Capture capture;
  final SchemaWatch schemas;
  private final TableFinder finder;
  private final Time time;
  private final Map<String, DocumentBuilder> latestBuilders = new HashMap<>();

  private final Set<TableName> tablesRead = new LinkedHashSet<>();

  public Planners(Database database, SourceConfig config, Capture capture) {
    this(database, config, capture, Time.SYSTEM);
  }

  public Planners(Database database, SourceConfig config, Capture capture, Time time) {
    this.time = time;
    this.database = database;
    this.config = config;
    this.catalog = new Catalog(database);
    this.finder = new TableFinder(catalog);
    this.capture = capture;
    // Between scheduled polls the database is left alone.
    this.schemas = new SchemaWatch(catalog, time, !config.hasSchedule());
  }

  /** One document for each row of a table. */
  public Definition table(String name, TableName table) {
    return new Definition(
        name,
        TopicNames.of(config.topicPrefix(), name),
        !config.tables().lists(new NamedTable(name, table)),
        () -> TablePlanner.plan(this, name, table));
  }

  public Definition document(DocumentSpec spec) {
    return new Definition(spec.name(), spec.topic(), false, () -> replacePlan(spec));
  }

  /** The tables that the plans so far have read. */
  public Set<TableName> tablesRead() {
    return tablesRead;
  }

  /** Frees the temporary files of walks that are under way. */
  @Override
  public void close() {
    latestBuilders.values().forEach(DocumentBuilder::release);
  }

  Table find(TableName given, String configKey, SchemaWatch.Snapshot schema) throws SQLException {
    TableName name = finder.resolve(given, configKey);
    schema.add(name);
    Table table = finder.find(name, configKey);
    tablesRead.add(table.name());
    return table;
  }

  Definition.Plan plan(
      Root root, Capture.Following following, SchemaWatch.Snapshot schema, long estimatedRows) {
    return new Definition.Plan(
        builder(root),
        following.feeds(),
        following.seesEverything(),
        following.stillness(),
        schema,
        estimatedRows,
        String.join(" ", following.notes()));
  }

  private Definition.Plan replacePlan(DocumentSpec spec) throws SQLException {
    Definition.Plan plan = new QueryPlanner(this, spec).plan();
    DocumentBuilder replaced = latestBuilders.put(spec.name(), plan.builder());
    if (replaced != null) {
      replaced.release();
    }
    return plan;
  }

  private DocumentBuilder builder(Root root) {
    RootReader reader = new RootReader(database, root, config.dateTimeZone());
    if (root.keys() != DocumentBuilder.Keys.NOT_CHEAPER) {
      return new SqlDocumentBuilder(reader, config.batchRows(), null);
    }
    return new SqlDocumentBuilder(
        reader,
        UNTRACED_PAGE_ROWS,
        new ReadAhead(reader, config.cacheFolder(), config.batchRows(), time));
  }
}
