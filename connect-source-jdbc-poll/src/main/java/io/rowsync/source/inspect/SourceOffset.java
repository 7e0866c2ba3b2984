package io.rowsync.source.inspect;

import io.rowsync.engine.offsets.Progress;
import io.rowsync.engine.offsets.Report;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A table's or query's entry in Connect's offsets. */
public record SourceOffset(String document, Map<String, Object> offset) {
  public Map<String, String> partition() {
    return Progress.partition(document);
  }

  /** Changes with the definition, its settings or its topic. */
  public String generation() {
    return Progress.parse(offset).generation();
  }

  public Optional<DocumentStatus> status() {
    return Report.parse(offset).map(DocumentStatus::of);
  }

  public SourceOffset withoutStatus() {
    var rest = new HashMap<>(offset);
    rest.keySet().removeIf(key -> key.startsWith(Report.PREFIX));
    return new SourceOffset(document, rest);
  }

  /** Makes the source compare every row again, at full speed. */
  public SourceOffset loadingAgain() {
    return new SourceOffset(document, Progress.parse(offset).toOffsetThatLoadsAgain());
  }
}
