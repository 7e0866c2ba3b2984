package io.rowsync.plugin;

import java.time.DateTimeException;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigDef.Validator;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.errors.ConnectException;

/** Checks of a setting's text by the code that will read it, whose objection becomes the error. */
public final class Validators {
  private Validators() {}

  /** A setting that is not given passes. */
  public static Validator parsedBy(Consumer<String> parser) {
    return (key, value) -> {
      try {
        if (value instanceof String text) {
          parser.accept(text);
        }
      } catch (IllegalArgumentException | DateTimeException | ConnectException e) {
        throw new ConfigException(key, value, e.getMessage());
      }
    };
  }

  /** So does one that is empty. */
  public static Validator emptyOrParsedBy(Consumer<String> parser) {
    return parsedBy(
        text -> {
          if (!text.isEmpty()) {
            parser.accept(text);
          }
        });
  }
}
