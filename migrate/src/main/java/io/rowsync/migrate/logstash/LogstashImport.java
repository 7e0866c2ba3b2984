package io.rowsync.migrate.logstash;

import io.rowsync.migrate.input.Migration;
import io.rowsync.migrate.input.Node;
import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Report;
import io.rowsync.migrate.input.TextFile;
import io.rowsync.migrate.logstash.Pipeline.Branch;
import io.rowsync.migrate.logstash.Pipeline.Plugin;
import io.rowsync.migrate.logstash.Pipeline.Statement;
import io.rowsync.plugin.Nearest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Follows each jdbc input's rows through a pipeline, to the indices where they end. */
public final class LogstashImport {
  private final Migration migration;
  private final Report report;
  private final Pipeline pipeline;
  private final Map<String, DocumentId> written;
  private final Map<String, Node> indices;
  private final Set<Place> reached = new HashSet<>();

  private LogstashImport(
      Pipeline pipeline,
      Map<String, DocumentId> written,
      Map<String, Node> indices,
      Migration migration) {
    this.indices = indices;
    this.written = written;
    this.pipeline = pipeline;
    this.migration = migration;
    this.report = migration.report();
  }

  /** A file with inputs and outputs is a pipeline. The other files make one together. */
  public static void run(List<TextFile> files, Map<String, Node> indices, Migration migration) {
    Map<String, DocumentId> written = new HashMap<>();
    Pipeline rest = Pipeline.empty();
    List<TextFile> partial = new ArrayList<>();
    for (TextFile file : files) {
      migration
          .report()
          .attempt(
              () -> {
                Pipeline pipeline = PipelineParser.parse(file);
                if (pipeline.inputs().isEmpty() || pipeline.outputs().isEmpty()) {
                  rest.addAll(pipeline);
                  partial.add(file);
                } else {
                  new LogstashImport(pipeline, written, indices, migration).followInputs();
                }
              });
    }
    if (!rest.inputs().isEmpty() && !rest.outputs().isEmpty()) {
      new LogstashImport(rest, written, indices, migration).followInputs();
    } else {
      partial.forEach(
          file ->
              migration
                  .report()
                  .error(
                      file.line(1),
                      "This is no whole Logstash pipeline. Give the files with its input and its output together."));
    }
  }

  private void followInputs() {
    Place first = place(pipeline.inputs().get(0));
    for (Statement input : pipeline.inputs()) {
      if (input instanceof Plugin plugin && plugin.name().equals("jdbc")) {
        report.attempt(
            () ->
                follow(
                    new JdbcInput(migration.settings(plugin.settings()), first, migration), first));
      } else if (input instanceof Plugin plugin && plugin.name().equals("stdin")) {
        report.unneeded(place(input), "stdin: Only the database is read.");
      } else {
        report.error(place(input), "Only jdbc inputs can be carried over.");
      }
    }
    if (report.lines(Report.Kind.ERROR).isEmpty()) {
      listUnreached(pipeline.filters());
      listUnreached(pipeline.outputs());
    }
  }

  private void follow(JdbcInput input, Place first) {
    walk(pipeline.filters(), input.event, new Filters(input, migration)::apply);
    input.event.finish();
    List<Plugin> outputs = new ArrayList<>();
    walk(pipeline.outputs(), input.event, outputs::add);
    if (outputs.stream().allMatch(output -> output.name().equals("stdout"))) {
      throw input
          .settings
          .place("type")
          .refuse(
              "No elasticsearch output takes this input's rows. Compare its type with the outputs' conditions.");
    }
    outputs.forEach(output -> report.attempt(() -> write(input, output)));
    report.check(
        first,
        "Logstash never deleted. Now a row that is deleted, or that no longer fits the statement, loses its document. To keep those, set delete.enabled to false.");
    report.check(
        first,
        "A TIME column is now written as 14:42:17, without the day of the run. Binary is Base64, geometry GeoJSON, and BIT(n) a number.");
    if (input.event.hasRunTime()) {
      report.check(
          first,
          "@timestamp is no longer written: it was the time of Logstash's run, which no row holds. If something needs it, select a column AS `@timestamp`. @version stays \"1\".");
    }
  }

  private void write(JdbcInput input, Plugin output) {
    switch (output.name()) {
      case "elasticsearch", "opensearch" ->
          new ElasticsearchOutput(migration.settings(output.settings()), input, migration)
              .addConnectors(written, indices);
      case "stdout" ->
          report.unneeded(place(output), "stdout: Use rowsync preview to see documents.");
      default ->
          throw place(output)
              .refuse(
                  "The "
                      + output.name()
                      + " output cannot be carried over. Remove it; other sink connectors can read the same topic."
                      + Nearest.hint(output.name(), List.of("elasticsearch")));
    }
  }

  private void walk(List<Statement> statements, Event event, Consumer<Plugin> action) {
    for (Statement statement : statements) {
      report.attempt(
          () -> {
            if (statement instanceof Branch branch) {
              walk(
                  Conditions.holds(branch, event) ? branch.then() : branch.otherwise(),
                  event,
                  action);
            } else {
              reached.add(place(statement));
              action.accept((Plugin) statement);
            }
          });
    }
  }

  private void listUnreached(List<Statement> statements) {
    for (Statement statement : statements) {
      if (statement instanceof Branch branch) {
        listUnreached(branch.then());
        listUnreached(branch.otherwise());
      } else if (!reached.contains(place(statement))) {
        report.check(
            place(statement),
            "No jdbc input's rows reach this "
                + ((Plugin) statement).name()
                + ", so it is left out.");
      }
    }
  }

  private static Place place(Statement statement) {
    return statement instanceof Branch branch
        ? branch.place()
        : ((Plugin) statement).settings().place();
  }
}
