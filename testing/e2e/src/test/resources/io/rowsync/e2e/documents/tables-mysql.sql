-- Follows tables.sql.
INSERT INTO pair VALUES ('1', '23'), ('12', '3'), ('x:y', 'z'), ('x', 'y:z'), ('', '\\');
INSERT INTO token VALUES (0x00ff, ''), (0x275c, 'it''s \\');
INSERT INTO token_use VALUES (1, 0x275c, 'it''s \\'), (2, 0x00ff, '');

CREATE TABLE sample (id INT PRIMARY KEY, item_id BIGINT, item_name VARCHAR(50),
  tiny TINYINT(1), big BIGINT UNSIGNED, padded INT(5) ZEROFILL, exact DECIMAL(20,4), f FLOAT,
  d DOUBLE, flag BIT(1), mask BIT(12), wide BIT(64), y YEAR, day DATE, dt DATETIME(6),
  ts TIMESTAMP(6) NULL, t TIME, c CHAR(4), body TEXT, latin VARCHAR(9) CHARACTER SET latin1,
  e ENUM('s','m'), z SET('x','y'), j JSON, bin VARBINARY(4), lob BLOB, p POINT, g GEOMETRY);
SET sql_mode = '';
INSERT INTO sample VALUES (1, 1, 'KETTLE', 5, 18446744073709551615, 42, 1234567890123456.7891, 1.1,
  0.1, b'1', b'101010101010', 0xffffffffffffffff, 2024, '1950-01-01', '2025-03-09 02:30:00.123456',
  '2025-01-01 09:00:00.000001', '-838:59:59', 'ab', '"😀"\n', 'é', 'm', 'x,y', '{"k": [1, "a"]}',
  0x00ff, 0x01, POINT(121.5, 31.2), ST_GeomFromText('LINESTRING(0 0,1 1)'));
INSERT INTO sample (id, item_id, item_name, flag, mask, day, dt, ts, z)
  VALUES (2, 2, 'lamp', b'0', 49, '0000-00-00', '2021-00-00', '0000-00-00', '');
