package io.rowsync.cli.flow;

import io.rowsync.cli.terminal.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.predicates.Predicate;
import org.jspecify.annotations.Nullable;

/** A connector's chain of transforms. */
final class Transforms<R extends ConnectRecord<R>> implements AutoCloseable {
  private record Stage<R extends ConnectRecord<R>>(
      Transformation<R> transform, @Nullable Predicate<R> predicate, boolean negate) {}

  private final List<Stage<R>> stages = new ArrayList<>();

  Transforms(Plugins plugins) {
    Stream.of(plugins.text("transforms").split(",", -1))
        .map(String::strip)
        .filter(alias -> !alias.isEmpty())
        .forEach(alias -> stages.add(stage(plugins, "transforms." + alias)));
  }

  /** Null if a transform drops the record. */
  @Nullable R apply(R given) {
    R record = given;
    for (Stage<R> stage : stages) {
      if (stage.predicate() == null || stage.predicate().test(record) != stage.negate()) {
        record = stage.transform().apply(record);
        if (record == null) {
          return null;
        }
      }
    }
    return record;
  }

  @SuppressWarnings("unchecked") // A plugin takes any kind of record.
  private Stage<R> stage(Plugins plugins, String prefix) {
    try {
      Map<String, Object> settings = plugins.below(prefix);
      settings.keySet().removeAll(List.of("predicate", "negate"));
      Transformation<R> transform = plugins.create(prefix + ".type", Transformation.class);
      transform.configure(settings);
      String alias = plugins.text(prefix + ".predicate");
      if (alias.isEmpty()) {
        return new Stage<>(transform, null, false);
      }
      Predicate<R> predicate = plugins.create("predicates." + alias + ".type", Predicate.class);
      predicate.configure(plugins.below("predicates." + alias));
      return new Stage<>(
          transform, predicate, Boolean.parseBoolean(plugins.text(prefix + ".negate")));
    } catch (ConfigException e) {
      throw Failure.badInput(plugins.file() + ": " + prefix, e);
    }
  }

  @Override
  public void close() {
    for (Stage<R> stage : stages) {
      stage.transform().close();
      if (stage.predicate() != null) {
        stage.predicate().close();
      }
    }
  }
}
