package io.rowsync.elasticsearch;

import co.elastic.clients.elasticsearch.nodes.NodesInfoRequest;
import co.elastic.clients.elasticsearch.nodes.info.NodesInfoMetric;
import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the cluster for its nodes. The configured ones always stay, as the way back in. */
final class Discovery {
  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);
  private static final long INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final List<URI> seeds;
  private final AtomicLong next = new AtomicLong(System.nanoTime());

  Discovery(List<URI> seeds) {
    this.seeds = seeds;
  }

  /** Empty until it is time to ask again, and if the cluster does not say. */
  Optional<List<URI>> nodesIfDue(Cluster cluster) {
    long due = next.get();
    long now = System.nanoTime();
    if (now - due < 0 || !next.compareAndSet(due, now + INTERVAL_NANOS)) {
      return Optional.empty();
    }
    Reply reply =
        cluster.send(
            NodesInfoRequest._ENDPOINT, NodesInfoRequest.of(r -> r.metric(NodesInfoMetric.Http)));
    if (reply.verdict() != Verdict.OK) {
      LOG.warn("Cannot discover nodes, which takes the privilege monitor: {}", reply.describe());
      return Optional.empty();
    }
    Stream<URI> found =
        reply.json().path("nodes").valueStream().filter(Discovery::servesClients).map(this::url);
    return Optional.of(Stream.concat(seeds.stream(), found).distinct().toList());
  }

  /** A node that is only a master should be left to that. */
  private static boolean servesClients(JsonNode node) {
    List<String> roles = node.path("roles").valueStream().map(JsonNode::asText).toList();
    return node.at("/http/publish_address").isTextual()
        && (roles.isEmpty() || roles.stream().anyMatch(role -> role.matches("data.*|ingest")));
  }

  /** The address is {@code ip:port} or {@code name/ip:port}, and a certificate has the name. */
  private URI url(JsonNode node) {
    String address = node.at("/http/publish_address").asText().replaceFirst("/.*:", ":");
    return URI.create(seeds.get(0).getScheme() + "://" + address);
  }
}
