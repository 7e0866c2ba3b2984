package io.rowsync.transforms;

import io.rowsync.plugin.Version;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/** A transform that is a {@link FieldRule} made from its settings. */
abstract class FieldTransform<R extends ConnectRecord<R>> implements Transformation<R>, Versioned {
  static final String FIELDS = "fields";

  private @Nullable ValueRewriter rewriter;

  abstract FieldRule rule(AbstractConfig config);

  /** For a transform that has nothing to do without a list of fields. */
  static ConfigDef requiringFields(String documentation) {
    return new ConfigDef()
        .define(
            FIELDS,
            ConfigDef.Type.LIST,
            ConfigDef.NO_DEFAULT_VALUE,
            (key, fields) -> {
              if (!(fields instanceof List<?> list) || list.stream().allMatch(""::equals)) {
                throw new ConfigException(key, fields, "Name at least one field");
              }
            },
            ConfigDef.Importance.HIGH,
            documentation);
  }

  static Set<String> paths(AbstractConfig config) {
    return config.getList(FIELDS).stream()
        .filter(path -> !path.isEmpty())
        .collect(Collectors.toSet());
  }

  static DataException notText(String path) {
    return new DataException("Field '" + path + "' is not text.");
  }

  @Override
  public void configure(Map<String, ?> properties) {
    rewriter = new ValueRewriter(rule(new AbstractConfig(config(), properties, false)));
  }

  @Override
  public R apply(R record) {
    return Objects.requireNonNull(rewriter).apply(record);
  }

  @Override
  public String version() {
    return Version.get();
  }

  @Override
  public void close() {}
}
