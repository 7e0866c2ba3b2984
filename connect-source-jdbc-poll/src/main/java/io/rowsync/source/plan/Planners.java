package io.rowsync.source.plan;

import io.rowsync.database.Catalog;
import io.rowsync.database.Database;
import io.rowsync.database.TableName;
import io.rowsync.documents.build.DocumentBuilder;
import io.rowsync.documents.plan.Plan;
import io.rowsync.documents.plan.Planner;
import io.rowsync.documents.spec.DocumentSpec;
import io.rowsync.source.config.NamedTable;
import io.rowsync.source.config.SourceConfig;
import io.rowsync.source.config.SourceKeys;
import io.rowsync.source.config.TopicNames;
import io.rowsync.source.sync.Definition;
import io.rowsync.time.Time;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Makes the definitions of a config, all on one database connection. */
public final class Planners implements AutoCloseable {
  private final SourceConfig config;
  private final Capture capture;
  private final SchemaWatch schemas;
  private final Planner planner;
  private final Map<String, DocumentBuilder> latestBuilders = new HashMap<>();
  private final Set<TableName> tablesRead = new LinkedHashSet<>();

  public Planners(Database database, SourceConfig config, Capture capture) {
    this(database, config, capture, Time.SYSTEM);
  }

  public Planners(Database database, SourceConfig config, Capture capture, Time time) {
    this.config = config;
    this.capture = capture;
    this.planner =
        new Planner(
            database, config.dateTimeZone(), config.batchRows(), config.cacheFolder(), time);
    // Between scheduled polls the database is left alone.
    this.schemas = new SchemaWatch(new Catalog(database), time, !config.hasSchedule());
  }

  /** One document for each row of a table. */
  public Definition table(String name, TableName table) {
    return new Definition(
        name,
        TopicNames.of(config.topicPrefix(), name),
        !config.tables().lists(new NamedTable(name, table)),
        () -> follow(name, planner.table(table, SourceKeys.INCLUDE)));
  }

  public Definition document(DocumentSpec spec) {
    return new Definition(
        spec.name(), spec.topic(), false, () -> follow(spec.name(), planner.query(spec)));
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

  private Definition.Plan follow(String name, Plan plan) throws SQLException {
    tablesRead.addAll(plan.fingerprints().keySet());
    DocumentBuilder replaced = latestBuilders.put(name, plan.builder());
    if (replaced != null) {
      replaced.release();
    }
    Capture.Following following =
        (plan.reads().isEmpty() ? Capture.NONE : capture).follow(name, plan.reads());
    for (String blindSpot : plan.blindSpots()) {
      following = following.withUnseen(blindSpot);
    }
    return new Definition.Plan(
        plan.builder(),
        following.feeds(),
        following.seesEverything(),
        following.stillness(),
        schemas.newSnapshot(plan.fingerprints()),
        plan.estimatedRows(),
        String.join(" ", following.notes()));
  }
}
