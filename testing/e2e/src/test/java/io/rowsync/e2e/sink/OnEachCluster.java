package io.rowsync.e2e.sink;

import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.Elasticsearch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test of a subclass on every kind of search server. The tests take a Pipeline. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {Elasticsearch.V8, Elasticsearch.V7, Elasticsearch.OPENSEARCH})
public abstract class OnEachCluster {
  @Parameter String version;

  @BeforeEach
  void useCluster(Pipeline pipeline) {
    pipeline.use(Shared.elasticsearch(version));
  }
}
