package io.rowsync.cli.flow;

import static java.util.Objects.requireNonNull;

import io.rowsync.cli.terminal.Failure;
import io.rowsync.transforms.Enrich;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.transforms.RegexRouter;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.predicates.Predicate;
import org.jspecify.annotations.Nullable;

/** A connector's chain of transforms. */
final class Transforms<R extends ConnectRecord<R>> implements AutoCloseable {
  private record Stage<R extends ConnectRecord<R>>(
      Map<Lookups, Transformation<R>> transform,
      @Nullable Predicate<R> predicate,
      boolean negate) {}

  private final List<Stage<R>> stages = new ArrayList<>();

  Transforms(Plugins plugins) {
    Stream.of(plugins.text("transforms").split(",", -1))
        .map(String::strip)
        .filter(alias -> !alias.isEmpty())
        .forEach(alias -> stages.add(stage(plugins, "transforms." + alias)));
  }

  boolean isEmpty() {
    return stages.isEmpty();
  }

  /** Of the transforms that run here, only this one does so without the clock. */
  boolean renameTopics() {
    return stages.stream()
        .anyMatch(stage -> stage.transform().get(Lookups.CACHED) instanceof RegexRouter);
  }

  /** Null if a transform drops the record. */
  @Nullable R apply(R given, Lookups lookups) {
    R record = given;
    for (Stage<R> stage : stages) {
      if (stage.predicate() == null || stage.predicate().test(record) != stage.negate()) {
        record = requireNonNull(stage.transform().get(lookups)).apply(record);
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
      Map<Lookups, Transformation<R>> transform = transform(plugins, prefix);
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

  @SuppressWarnings("unchecked") // A plugin takes any kind of record.
  private Map<Lookups, Transformation<R>> transform(Plugins plugins, String prefix) {
    Map<String, Object> settings = plugins.below(prefix);
    settings.keySet().removeAll(List.of("predicate", "negate"));
    Transformation<R> cached = plugins.create(prefix + ".type", Transformation.class);
    cached.configure(settings);
    Transformation<R> fresh = cached;
    if (cached instanceof Enrich) {
      DatabaseProbe.requireForLookups(plugins, prefix);
      fresh = new Enrich<>();
      settings.put("cache.ttl.ms", "0");
      fresh.configure(settings);
    }
    return Map.of(Lookups.CACHED, cached, Lookups.FRESH, fresh);
  }

  @Override
  public void close() {
    for (Stage<R> stage : stages) {
      stage.transform().values().stream().distinct().forEach(Transformation::close);
      if (stage.predicate() != null) {
        stage.predicate().close();
      }
    }
  }
}
