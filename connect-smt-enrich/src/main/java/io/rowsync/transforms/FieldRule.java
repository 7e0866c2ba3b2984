package io.rowsync.transforms;

import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Says which fields a transform changes, and how. */
interface FieldRule {
  /**
   * The paths that the user named, such as {@code tags.label}. Without a schema, only they are
   * visited.
   */
  Set<String> paths();

  /**
   * The change to the field at a path, or null to look inside it. Arrays are looked through: the
   * rule sees their elements. The record's value itself has the empty path.
   */
  @Nullable Rewrite at(String path, @Nullable Schema schema);
}
