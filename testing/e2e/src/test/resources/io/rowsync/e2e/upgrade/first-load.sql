-- What the released build loaded. The clock is set, so that every run gives the same rows.
SET timestamp = 1700000000;

CREATE TABLE product (
  id BIGINT PRIMARY KEY,
  name VARCHAR(200) NOT NULL,
  price DECIMAL(8, 2) NOT NULL,
  weight DOUBLE,
  in_stock BOOLEAN,
  colour ENUM('red', 'grey'),
  details JSON,
  launched_on DATE,
  checked_at DATETIME,
  barcode VARBINARY(8),
  updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  KEY (updated_at)
);

CREATE TABLE review (
  id BIGINT PRIMARY KEY,
  product_id BIGINT NOT NULL,
  stars TINYINT NOT NULL,
  updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  KEY (product_id),
  KEY (updated_at)
);

CREATE TABLE stock (
  city VARCHAR(100) NOT NULL,
  product_id BIGINT NOT NULL,
  quantity INT NOT NULL,
  PRIMARY KEY (city, product_id)
);

INSERT INTO product VALUES
  (1, 'Théière', 39.90, 1.25, TRUE, 'red', '{"litres": 1.5}', '2023-03-01', '2023-04-02 10:30:00', x'00ff', DEFAULT);
INSERT INTO product (id, name, price) VALUES
  (2, 'Lamp', 24.50), (3, 'Pan', 54), (4, 'Rug', 80), (5, 'Vase', 12), (6, 'Mug', 6), (7, 'Tray', 9);
INSERT INTO review (id, product_id, stars) VALUES
  (1, 1, 5), (2, 1, 2), (3, 2, 4), (4, 3, 1), (5, 3, 3);
INSERT INTO stock VALUES ('Berlin', 1, 12), ('Berlin', 2, 3), ('Lyon', 1, 7), ('Lyon', 2, 1);
