package io.rowsync.engine.parts;

import io.rowsync.documents.build.Digester;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The digests of a {@link PartBuilder}, which likewise go range by range. */
record PartDigester(Part part, Digester all, List<Digester> ranges) implements Digester {
  @Override
  public String definition() {
    return all.definition();
  }

  @Override
  public boolean isInline() {
    return all.isInline();
  }

  @Override
  public boolean hasIntegerKey() {
    return all.hasIntegerKey();
  }

  @Override
  public int rangeRows() {
    return all.rangeRows();
  }

  @Override
  public int spansAtOnce() {
    return all.spansAtOnce();
  }

  @Override
  public List<Digest> digests(List<Span> spans, boolean withHashes) throws SQLException {
    List<Digest> sums = new ArrayList<>(ranges.get(0).digests(spans, withHashes));
    for (Digester range : ranges.subList(1, ranges.size())) {
      List<Digest> more = range.digests(spans, withHashes);
      for (int i = 0; i < sums.size(); i++) {
        Digest sum = sums.get(i);
        Digest next = more.get(i);
        sums.set(
            i,
            new Digest(
                sum.rows() + next.rows(),
                sum.keySum() + next.keySum(),
                sum.hashSum() + next.hashSum()));
      }
    }
    return sums;
  }

  @Override
  public Listing list(Span span, int limit, boolean withHashes) throws SQLException {
    Listing listing = ranges.get(0).list(span, limit, withHashes);
    for (int i = 1; i < ranges.size() && listing.keys().next() == null; i++) {
      Listing more = ranges.get(i).list(span, limit - listing.keys().items().size(), withHashes);
      Map<String, Integer> hashes = new LinkedHashMap<>(listing.hashes());
      hashes.putAll(more.hashes());
      listing = new Listing(PartBuilder.joined(listing.keys(), more.keys()), hashes);
    }
    return listing;
  }

  @Override
  public Map<String, Integer> hashes(List<String> keys) throws SQLException {
    List<String> own = keys.stream().filter(part::mayHold).toList();
    return own.isEmpty() ? Map.of() : all.hashes(own);
  }
}
