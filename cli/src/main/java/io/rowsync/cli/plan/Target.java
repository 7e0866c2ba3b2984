package io.rowsync.cli.plan;

import static java.util.Objects.requireNonNull;

import io.rowsync.cli.files.ConnectorFile;
import io.rowsync.cli.files.ConnectorFiles;
import io.rowsync.cli.files.Kind;
import io.rowsync.cli.flow.Flow;
import io.rowsync.cli.flow.Flows;
import io.rowsync.cli.terminal.Failure;
import io.rowsync.source.inspect.SourceSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;

/**
 * A table or query on its way into an index.
 *
 * @param schema with no fields if the database has not been asked
 * @param problems what would keep its documents out of any index
 */
public record Target(
    String source,
    String document,
    String topic,
    String sink,
    String index,
    Schema schema,
    List<String> problems) {

  /** Leaves out what goes to no one index. */
  public static List<Target> of(Flows flows) {
    List<Target> targets = new ArrayList<>();
    for (Flow flow : flows.all()) {
      String name = flow.documents().name();
      String topic = flow.documents().topic();
      try {
        String index = flow.indexOfBlank(topic);
        Schema schema = flow.sinkSchema().orElseGet(() -> SchemaBuilder.struct().build());
        if (index != null) {
          targets.add(
              new Target(
                  flow.source().name(),
                  name,
                  topic,
                  flow.sink().name(),
                  index,
                  schema,
                  flow.sink().destination().mappingProblems(name, schema)));
        }
      } catch (DataException ignored) {
        // Its values choose the index.
      }
    }
    return targets;
  }

  /** What the files alone tell, for a machine that does not reach the database. */
  public static List<Target> declaredIn(ConnectorFiles files) {
    List<Target> targets = new ArrayList<>();
    for (ConnectorFile source : files.of(Kind.SOURCE)) {
      try {
        Map<String, Schema> schemas = SourceSettings.declarations(source.raw().config());
        source
            .documentTopics()
            .forEach(
                (name, topic) -> {
                  for (ConnectorFile sink : files.sinksOf(topic)) {
                    sink.indexOf(topic)
                        .ifPresent(
                            index ->
                                targets.add(
                                    new Target(
                                        source.name(),
                                        name,
                                        topic,
                                        sink.name(),
                                        index,
                                        requireNonNull(schemas.get(name)),
                                        List.of())));
                  }
                });
      } catch (Failure | ConnectException ignored) {
        // Only the workers have a placeholder's value or a query's file.
      }
    }
    return targets;
  }
}
