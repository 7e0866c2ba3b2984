package io.rowsync.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Arrays;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Reads what {@link TypesHeader} writes after its prefix. */
final class TypesParser {
  private final String text;
  private int position;

  TypesParser(String fields) {
    this.text = fields + ")";
  }

  SchemaBuilder document() {
    SchemaBuilder document = struct(0);
    if (position < text.length()) {
      throw TypesHeader.unknownFormat();
    }
    return document;
  }

  private SchemaBuilder struct(int depth) {
    SchemaBuilder struct = SchemaBuilder.struct().optional();
    if (!skip(')')) {
      do {
        struct.field(textUntil('='), type(depth + 1));
      } while (skip(';'));
      expect(')');
    }
    return struct;
  }

  private Schema type(int depth) {
    if (position == text.length() || depth > 2 * TypesHeader.MAX_DEPTH) {
      throw TypesHeader.unknownFormat();
    }
    char code = text.charAt(position++);
    return switch (code) {
      case '(' -> struct(depth).build();
      case '*' -> SchemaBuilder.array(type(depth + 1)).optional().build();
      case 'M' -> SchemaBuilder.map(Schema.STRING_SCHEMA, type(depth + 1)).optional().build();
      case 'F' -> FormattedDate.schema(argument());
      case 'L' -> ShapedJson.like(type(depth + 1));
      case 'N' -> ShapedJson.FIELDS;
      case 'V' -> vector(argument());
      case 'J' -> join(argument(), argument());
      default ->
          Arrays.stream(FieldType.values())
              .filter(type -> TypesHeader.code(type) == code)
              .findFirst()
              .orElseThrow(TypesHeader::unknownFormat)
              .schema();
    };
  }

  private static Schema join(String name, String parentName) {
    return JoinField.schema(name, parentName.isEmpty() ? null : parentName);
  }

  private static Schema vector(String dimensions) {
    if (!dimensions.matches("[1-9]\\d{0,8}")) {
      throw TypesHeader.unknownFormat();
    }
    return ShapedJson.vector(Integer.parseInt(dimensions));
  }

  private String argument() {
    expect('(');
    return textUntil(')');
  }

  private String textUntil(char delimiter) {
    int start = position;
    int end = text.indexOf(delimiter, start);
    if (end < 0) {
      throw TypesHeader.unknownFormat();
    }
    position = end + 1;
    try {
      return URLDecoder.decode(text.substring(start, end), UTF_8);
    } catch (IllegalArgumentException e) {
      throw TypesHeader.unknownFormat();
    }
  }

  private void expect(char c) {
    if (!skip(c)) {
      throw TypesHeader.unknownFormat();
    }
  }

  private boolean skip(char c) {
    boolean found = position < text.length() && text.charAt(position) == c;
    if (found) {
      position++;
    }
    return found;
  }
}
