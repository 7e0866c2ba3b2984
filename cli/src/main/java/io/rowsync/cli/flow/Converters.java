package io.rowsync.cli.flow;

import io.rowsync.json.DocumentConverter;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;

/** Writes a record with the source's converters, and reads it back with the sink's. */
final class Converters {
  private static final String KEY = "key.converter";
  private static final String VALUE = "value.converter";

  private final Converter keyWriter;
  private final Converter keyReader;
  private final Converter valueWriter;
  private final Converter valueReader;

  /** Rowsync's headers are made to pass through any header converter as they are. */
  private final DocumentConverter headerConverter = new DocumentConverter();

  Converters(Plugins source, Plugins sink) {
    keyWriter = converter(KEY, source, sink);
    keyReader = converter(KEY, sink, source);
    valueWriter = converter(VALUE, source, sink);
    valueReader = converter(VALUE, sink, source);
  }

  /** Whether the sink gets the very JSON that the source built. */
  boolean keepBytes() {
    return Stream.of(keyWriter, keyReader, valueWriter, valueReader)
        .allMatch(DocumentConverter.class::isInstance);
  }

  /** The position stands for the record's partition, offset and time, which only Kafka knows. */
  SinkRecord carry(SourceRecord record, Position position) {
    String topic = record.topic();
    Headers stored = new RecordHeaders();
    for (Header header : record.headers()) {
      stored.add(
          header.key(),
          headerConverter.fromConnectHeader(topic, header.key(), header.schema(), header.value()));
    }
    byte[] keyBytes = keyWriter.fromConnectData(topic, stored, record.keySchema(), record.key());
    byte[] valueBytes =
        valueWriter.fromConnectData(topic, stored, record.valueSchema(), record.value());
    SchemaAndValue key = keyReader.toConnectData(topic, stored, keyBytes);
    SchemaAndValue value = valueReader.toConnectData(topic, stored, valueBytes);
    ConnectHeaders headers = new ConnectHeaders();
    for (var header : stored) {
      headers.add(
          header.key(), headerConverter.toConnectHeader(topic, header.key(), header.value()));
    }
    return new SinkRecord(
        topic,
        position.number,
        key.schema(),
        key.value(),
        value.schema(),
        value.value(),
        position.number,
        position.timestamp,
        TimestampType.CREATE_TIME,
        headers);
  }

  /** A converter that is left to the worker must match the other end's, and any gives the same. */
  private static Converter converter(String key, Plugins own, Plugins other) {
    Plugins plugins = own.text(key).isEmpty() ? other : own;
    Converter converter =
        plugins.text(key).isEmpty()
            ? new DocumentConverter()
            : plugins.create(key, Converter.class);
    converter.configure(plugins.below(key), key.equals(KEY));
    return converter;
  }
}
