package io.rowsync.sink.index;

import io.rowsync.record.IndexSpec;
import io.rowsync.record.TypesHeader;
import io.rowsync.sink.index.MappingHistory.Declared;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings an index as near to what a document declares as the server allows, and notes the rest.
 *
 * @param sink what the sink declares for all of its indices
 * @param latest the document's latest record
 */
record SpecUpdate(MappingUpdate update, IndexSpec sink, Sample latest) {
  private static final Logger LOG = LoggerFactory.getLogger(SpecUpdate.class);
  private static final int MAX_REASONS = 5;

  /** What the index suited last. One that is new to the document has nothing to live down. */
  static IndexSpec inEffect(
      MappingHistory history, String name, IndexSpec now, IndexDefinition index) {
    Declared last = history.declared().get(name);
    if (last != null) {
      return IndexSpec.of(
          TypesHeader.decode(last.reason().isEmpty() ? last.types() : last.inEffect()));
    }
    return history.fitting().containsKey(name) || index.predatesCheckpoints()
        ? IndexSpec.NONE
        : now;
  }

  /** Null if there is nothing new to note. The history is that from before this record. */
  @Nullable Declared apply(MappingHistory history, Fit fit) {
    Declared last = history.declared().get(latest.name());
    IndexSpec now = latest.shape().indexSpec();
    if (last == null
        ? now.isEmpty()
        : last.reason().isEmpty() && last.types().equals(latest.types())) {
      return null;
    }
    IndexSpec before = inEffect(history, latest.name(), now, update.index());
    SpecChange change = new SpecChange(sink, before, latest.shape().schema());
    List<String> reasons = follow(change);
    if (reasons.isEmpty()) {
      return new Declared(latest.version(), latest.types(), "", "", false);
    }
    String reason = String.join(" ", reasons.subList(0, Math.min(MAX_REASONS, reasons.size())));
    boolean isSameRecord = last != null && last.types().equals(latest.types());
    List<String> foreign =
        new ForeignParts(
                update.index(),
                history.with(latest, fit, update.index()),
                List.of(sink, before, now))
            .fields();
    if (!isSameRecord) {
      LOG.warn(
          "Index '{}' takes a reindex to be as declared. {}{}",
          update.index().name(),
          reason,
          foreign.isEmpty()
              ? ""
              : " Run it yourself, since " + foreign + " were mapped elsewhere.");
    }
    return new Declared(
        last != null && isSameRecord ? last.version() : latest.version(),
        latest.types(),
        reason,
        TypesHeader.encode(before.addTo(SchemaBuilder.struct()).build()),
        foreign.isEmpty());
  }

  private List<String> follow(SpecChange change) {
    List<String> reasons = new ArrayList<>();
    Map<String, String> fixed = DeclaredSettings.differences(change.settings(), update.index());
    reasons.addAll(fixed.values());
    update
        .offerSettings(
            DeclaredSettings.lacking(change.settings(), update.index()).without(fixed.keySet()))
        .ifPresent(reasons::add);
    update.offerMapping(change.optionsLacking(update.index())).ifPresent(reasons::add);
    update.addDeclaredFields(latest.shape().indexSpec().mappings()).ifPresent(reasons::add);
    reasons.addAll(0, change.differences(update.index()).values());
    return reasons;
  }
}
