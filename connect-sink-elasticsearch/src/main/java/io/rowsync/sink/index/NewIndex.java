package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.elasticsearch.Reply;
import io.rowsync.elasticsearch.Verdict;
import io.rowsync.record.IndexSpec;
import io.rowsync.sink.config.SinkKeys;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Schema;

/**
 * The index that the sink would create for some documents.
 *
 * @param sink what the sink declares for all of its indices
 */
public record NewIndex(IndexSpec sink, List<Schema> schemas) {
  /** What is declared for it. A document wins over the sink. */
  public IndexSpec spec() {
    return sink.with(ofDocuments());
  }

  /** The declared mapping with the fields that a current Elasticsearch would get besides. */
  public JsonNode mapping() {
    JsonNode mapping = spec().mappings();
    for (Schema schema : schemas) {
      mapping = GeneratedMapping.of(mapping, schema);
    }
    return mapping;
  }

  /** The fields that it would store and not index, without having been told to. */
  public List<String> storedOnly() {
    Set<String> declared = IndexDefinition.of(spec().mappings()).fields().keySet();
    return IndexDefinition.of(mapping()).fields().entrySet().stream()
        .filter(field -> !field.getValue().path("enabled").asBoolean(true))
        .map(Map.Entry::getKey)
        .filter(path -> !declared.contains(path))
        .sorted()
        .toList();
  }

  /** For each field or setting that an index has in another way, a sentence. */
  public Map<String, String> differences(IndexDefinition index) {
    IndexSpec own = ofDocuments();
    Map<String, String> differences =
        new TreeMap<>(DeclaredFields.differences(sink.mappings(), SinkKeys.MAPPINGS, index));
    differences.keySet().removeAll(IndexDefinition.of(own.mappings()).fields().keySet());
    differences.putAll(DeclaredFields.differences(own.mappings(), SpecChange.DECLARER, index));
    differences.putAll(DeclaredSettings.differences(own.settings(), index));
    for (Schema schema : schemas) {
      Fit.of(schema, index, spec().mappings())
          .misfits()
          .forEach(misfit -> differences.putIfAbsent(misfit.path(), misfit.toString()));
    }
    return differences;
  }

  Reply create(Cluster cluster, String name) {
    IndexSpec spec = spec();
    if (!spec.settings().has(IndexDefinition.KNN) && hasVectors()) {
      // OpenSearch takes this setting only now. Elasticsearch refuses it, and needs none.
      IndexSpec knn =
          new IndexSpec(spec.mappings(), spec.settings().deepCopy().put(IndexDefinition.KNN, true));
      Reply reply = cluster.indices().create(name, knn.body());
      if (reply.verdict() != Verdict.BAD_RECORD) {
        return reply;
      }
    }
    return cluster.indices().create(name, spec.body());
  }

  private boolean hasVectors() {
    return IndexDefinition.of(mapping()).fields().values().stream()
        .anyMatch(field -> field.path("type").asText().matches("(dense|knn)_vector"));
  }

  private IndexSpec ofDocuments() {
    return schemas.stream().map(IndexSpec::of).reduce(IndexSpec.NONE, IndexSpec::with);
  }
}
