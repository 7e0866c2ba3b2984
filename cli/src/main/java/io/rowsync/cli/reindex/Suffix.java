package io.rowsync.cli.reindex;

import io.rowsync.cli.files.ConnectorFile;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What marks the indices and connectors of one reindex. It is unique, so a wildcard finds those
 * indices whatever transforms do to topics, and no replay inherits an earlier one's offsets.
 */
public record Suffix(String text) {
  private static final String SHAPE = "-\\d{8}-\\d{4}-[0-9a-f]{6}";
  private static final String REPLAY = "-reindex";
  private static final String BEFORE = ".before";
  private static final Pattern REPLAY_NAME = Pattern.compile(REPLAY + "(" + SHAPE + ")$");

  static Suffix fresh() {
    return new Suffix(
        String.format(
            Locale.ROOT,
            "-%tY%<tm%<td-%<tH%<tM-%06x",
            ZonedDateTime.now(ZoneOffset.UTC),
            ThreadLocalRandom.current().nextInt(1 << 24)));
  }

  static Optional<Suffix> ofReplay(String connector) {
    Matcher found = REPLAY_NAME.matcher(connector);
    return found.find() ? Optional.of(new Suffix(found.group(1))) : Optional.empty();
  }

  /** Whether a connector is a copy that a reindex has made of a sink. */
  public static boolean namesReplay(String sink, String connector) {
    return connector.matches(Pattern.quote(sink + REPLAY) + SHAPE);
  }

  /** True for the names of these sinks and of their copies, which leave checkpoints too. */
  static Predicate<String> namesOneOf(List<ConnectorFile> sinks) {
    return connector ->
        sinks.stream()
            .map(ConnectorFile::name)
            .anyMatch(sink -> sink.equals(connector) || namesReplay(sink, connector));
  }

  /** Whether an index was built for a name by a reindex, or has been replaced by one. */
  public static boolean isOfAReindex(String name, String index) {
    return index.matches(Pattern.quote(name) + SHAPE + "(" + Pattern.quote(BEFORE) + ")?");
  }

  static boolean namesFormerIndex(String name) {
    return name.matches(".*" + SHAPE + Pattern.quote(BEFORE));
  }

  String replayOf(String sink) {
    return sink + REPLAY + text;
  }

  String successorOf(String name) {
    return name + text;
  }

  /** Where the old documents are after the switch: an alias, or a copy of a plain index. */
  String formerOf(String name) {
    return name + text + BEFORE;
  }

  String nameOf(String successor) {
    return successor.substring(0, successor.length() - text.length());
  }
}
