package io.rowsync.bench.rig;

import io.rowsync.bench.data.Dataset;
import io.rowsync.stack.ConnectorConfig;
import io.rowsync.stack.StackException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source and a sink, not yet pointed at any server or table.
 *
 * @param selection the source settings that pick a dataset's tables
 */
public record Pipeline(
    String title,
    ConnectorConfig source,
    ConnectorConfig sink,
    Function<Dataset, Map<String, String>> selection) {
  private static final Pattern OVERRIDE = Pattern.compile("(source|sink)\\.([^=]+)=(.*)");

  public Pipeline titled(String newTitle) {
    return new Pipeline(newTitle, source, sink, selection);
  }

  /** Applies settings written as {@code source.KEY=VALUE} or {@code sink.KEY=VALUE}. */
  public Pipeline with(List<String> overrides) {
    ConnectorConfig newSource = source;
    ConnectorConfig newSink = sink;
    for (String override : overrides) {
      Matcher parts = OVERRIDE.matcher(override);
      if (!parts.matches()) {
        throw new StackException(
            "Expected source.KEY=VALUE or sink.KEY=VALUE, not \"" + override + "\".");
      } else if (parts.group(1).equals("source")) {
        newSource = newSource.with(parts.group(2), parts.group(3));
      } else {
        newSink = newSink.with(parts.group(2), parts.group(3));
      }
    }
    return new Pipeline(title, newSource, newSink, selection);
  }
}
