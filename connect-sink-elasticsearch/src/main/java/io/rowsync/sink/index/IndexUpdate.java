package io.rowsync.sink.index;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowsync.elasticsearch.Cluster;
import io.rowsync.record.IndexSpec;
import io.rowsync.record.TypesHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** The step from an index as it is to what its sink and its documents are about to declare. */
public final class IndexUpdate {
  private final IndexDefinition index;
  private final List<IndexSpec> sinkBefore;
  private final NewIndex wanted;
  private final List<SpecChange> changes = new ArrayList<>();

  /**
   * The documents of other topics go on as the index remembers them.
   *
   * @param sinkBefore each spec of the sink that the index may still have parts of
   */
  public IndexUpdate(
      IndexDefinition index,
      List<IndexSpec> sinkBefore,
      IndexSpec sink,
      Map<String, Schema> given) {
    this.index = index;
    this.sinkBefore = sinkBefore;
    MappingHistory history = MappingHistory.of(index);
    Map<String, Schema> documents = new TreeMap<>(given);
    history
        .declared()
        .forEach(
            (name, last) -> {
              String topic = name.substring(0, name.indexOf('/') + 1);
              if (given.keySet().stream().noneMatch(other -> other.startsWith(topic))) {
                documents.put(name, TypesHeader.decode(last.types()));
              }
            });
    wanted = new NewIndex(sink, List.copyOf(documents.values()));
    if (documents.isEmpty()) {
      documents.put("", SchemaBuilder.struct().build());
    }
    documents.forEach(
        (name, schema) -> {
          IndexSpec own = IndexSpec.of(schema);
          SchemaBuilder merged = sink.with(own).addTo(SchemaBuilder.struct());
          schema.fields().forEach(field -> merged.field(field.name(), field.schema()));
          IndexSpec inEffect = SpecUpdate.inEffect(history, name, own, index);
          for (IndexSpec before : sinkBefore) {
            changes.add(new SpecChange(IndexSpec.NONE, before.with(inEffect), merged.build()));
          }
        });
  }

  /** The fields that the index gains, without those inside them. */
  public List<String> newFields() {
    List<String> paths =
        IndexDefinition.of(wanted.mapping()).fields().keySet().stream()
            .filter(path -> !index.fields().containsKey(path))
            .sorted()
            .toList();
    return paths.stream()
        .filter(path -> paths.stream().noneMatch(outer -> path.startsWith(outer + ".")))
        .toList();
  }

  /** The settings and options that an open index can take. */
  public IndexSpec inPlace() {
    IndexSpec all = IndexSpec.NONE;
    for (SpecChange change : changes) {
      ObjectNode settings = DeclaredSettings.lacking(change.settings(), index);
      settings.remove(DeclaredSettings.differences(settings, index).keySet());
      ObjectNode options = change.optionsLacking(index);
      // What has been declared all along, and is otherwise in the index, was changed on purpose.
      settings.retain(changed(change.before().settings(), change.settings()));
      options.retain(changed(change.before().mappings(), options));
      all = all.with(new IndexSpec(options, settings));
    }
    return all;
  }

  private static List<String> changed(ObjectNode before, ObjectNode now) {
    return now.propertyStream()
        .filter(one -> !one.getValue().equals(before.get(one.getKey())))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A sentence for each part that the index has refused. */
  public List<String> applyInPlace(Cluster cluster) {
    IndexSpec change = inPlace();
    var update = new MappingUpdate(cluster, index.name());
    List<String> refusals = new ArrayList<>();
    update.offerSettings(change.settings()).ifPresent(refusals::add);
    update.offerMapping(change.mappings()).ifPresent(refusals::add);
    return refusals;
  }

  public boolean declaresAnew() {
    return changes.stream()
        .anyMatch(change -> !change.before().equals(IndexSpec.of(change.schema())));
  }

  /** By field or setting, a sentence for each difference that only a reindex mends. */
  public Map<String, String> differences() {
    Map<String, String> differences = wanted.differences(index);
    Map<String, ?> declared = IndexDefinition.of(wanted.spec().mappings()).fields();
    // Where two documents give a field different types, no index suits both.
    for (Schema schema : wanted.schemas()) {
      Fit.of(schema, index, wanted.spec().mappings()).generated().stream()
          .filter(path -> !declared.containsKey(path))
          .forEach(differences::remove);
    }
    for (SpecChange change : changes) {
      change.differences(index).forEach(differences::putIfAbsent);
      DeclaredSettings.differences(change.settings(), index).forEach(differences::putIfAbsent);
    }
    return differences;
  }

  /**
   * Has the cluster try the declaration.
   *
   * @param differences loses those that are only the server's way of spelling it
   * @return the cluster's reason, if it refuses
   */
  public Optional<String> tryOut(Cluster cluster, String name, Map<String, String> differences) {
    // A declared field may name an analyser that the index's owner has defined.
    var borrowed = new IndexSpec(IndexSpec.NONE.mappings(), foreignParts().settings());
    TrialIndex trial =
        TrialIndex.of(cluster, name, new NewIndex(borrowed.with(wanted.sink()), wanted.schemas()));
    IndexDefinition fresh = trial.index();
    if (fresh == null) {
      return Optional.of(trial.refusal());
    }
    Map<String, String> respelt = wanted.differences(fresh);
    respelt.putAll(DeclaredSettings.differences(wanted.spec().settings(), fresh));
    respelt.keySet().stream()
        .filter(key -> Objects.equals(fresh.fields().get(key), index.fields().get(key)))
        .filter(key -> fresh.settings().path(key).equals(index.settings().path(key)))
        .forEach(differences::remove);
    return Optional.empty();
  }

  /** The same for an index that does not exist. */
  public static Optional<String> tryOut(Cluster cluster, String name, NewIndex wanted) {
    TrialIndex trial = TrialIndex.of(cluster, name, wanted);
    return trial.index() != null || hasTemplateOfItsOwn(cluster, name)
        ? Optional.empty()
        : Optional.of(trial.refusal());
  }

  /** Such a template may supply what the trial index has lacked. */
  private static boolean hasTemplateOfItsOwn(Cluster cluster, String name) {
    return !cluster.indices().templatesLost(name, name + TrialIndex.INFIX).isEmpty();
  }

  public ForeignParts foreignParts() {
    return new ForeignParts(
        index, Stream.concat(sinkBefore.stream(), Stream.of(wanted.sink())).toList());
  }
}
