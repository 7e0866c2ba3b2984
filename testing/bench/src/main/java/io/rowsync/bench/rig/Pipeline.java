package io.rowsync.bench.rig;

import io.rowsync.bench.data.Dataset;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.ServerException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source and a sink, not yet pointed at any server or table.
 *
 * @param placement the source settings that point it at a run's servers and tables
 * @param explicitMapping whether the benchmark creates the indices, rather than the sink
 */
public record Pipeline(
    String title,
    ConnectorConfig source,
    ConnectorConfig sink,
    Function<Site, Map<String, String>> placement,
    boolean explicitMapping)
    implements Contender {
  private static final Pattern OVERRIDE = Pattern.compile("(source|sink)\\.([^=]+)=(.*)");

  public Pipeline titled(String newTitle) {
    return new Pipeline(newTitle, source, sink, placement, explicitMapping);
  }

  public Pipeline withOwnMapping() {
    return new Pipeline(title, source, sink, placement, false);
  }

  @Override
  public Sync prepare(Servers servers, Dataset dataset, String name) {
    return prepare(servers, dataset, name, url -> url);
  }

  Sync prepare(Servers servers, Dataset dataset, String name, UnaryOperator<String> reroute) {
    Site site = servers.site(dataset, name + "-");
    var indices = new Indices(servers, dataset, site.prefix(), explicitMapping);
    Map<String, String> placed = new HashMap<>(placement.apply(site));
    placed.computeIfPresent("connection.url", (key, url) -> reroute.apply(url));
    ConnectorConfig reading = source.named(name + "-source").with(placed);
    ConnectorConfig writing =
        sink.named(name + "-sink")
            .with("connection.url", reroute.apply(servers.elasticsearchUrl()))
            .with("topics", String.join(",", indices.names()));
    return new Sync(
        servers, dataset, indices, new ConnectFlow(servers, indices.names(), reading, writing));
  }

  /** Applies settings written as {@code source.KEY=VALUE} or {@code sink.KEY=VALUE}. */
  public Pipeline with(List<String> overrides) {
    ConnectorConfig newSource = source;
    ConnectorConfig newSink = sink;
    for (String override : overrides) {
      Matcher parts = OVERRIDE.matcher(override);
      if (!parts.matches()) {
        throw new ServerException(
            "Expected source.KEY=VALUE or sink.KEY=VALUE, not \"" + override + "\".");
      } else if (parts.group(1).equals("source")) {
        newSource = newSource.with(parts.group(2), parts.group(3));
      } else {
        newSink = newSink.with(parts.group(2), parts.group(3));
      }
    }
    return new Pipeline(title, newSource, newSink, placement, explicitMapping);
  }
}
