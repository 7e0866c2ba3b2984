-- The sample tables that the demo and the compose file put in the database `shop`.
-- Every example in this folder reads them.
CREATE TABLE brand (
  id INT AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(100) NOT NULL,
  updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  KEY (updated_at)
);

CREATE TABLE product (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(200) NOT NULL,
  price DECIMAL(8, 2) NOT NULL,
  brand_id INT,
  updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  KEY (brand_id),
  KEY (updated_at)
);

CREATE TABLE review (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  product_id BIGINT NOT NULL,
  stars TINYINT NOT NULL,
  text VARCHAR(500) NOT NULL,
  updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  KEY (product_id),
  KEY (updated_at)
);

CREATE TABLE store (
  id INT AUTO_INCREMENT PRIMARY KEY,
  city VARCHAR(100) NOT NULL,
  latitude DECIMAL(7, 4) NOT NULL,
  longitude DECIMAL(7, 4) NOT NULL,
  hours TEXT,
  closed_on DATE,
  updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  KEY (updated_at)
);

CREATE TABLE stock (
  product_id BIGINT NOT NULL,
  store_id INT NOT NULL,
  quantity INT NOT NULL,
  updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  PRIMARY KEY (product_id, store_id),
  KEY (store_id),
  KEY (updated_at)
);

INSERT INTO brand (name) VALUES ('Acme'), ('Borel');

INSERT INTO product (name, price, brand_id) VALUES
  ('Steel kettle', 39.90, 1),
  ('Desk lamp', 24.50, 2),
  ('Cast iron pan', 54.00, 1);

INSERT INTO review (product_id, stars, text) VALUES (1, 5, 'Boils fast'), (1, 2, 'Loud');

INSERT INTO store (city, latitude, longitude, hours, closed_on) VALUES
  ('Berlin', 52.5200, 13.4050, '{"open": 9, "close": 20}', NULL),
  ('Lyon', 45.7640, 4.8357, NULL, NULL),
  ('Turin', 45.0703, 7.6869, NULL, '2024-06-30');

INSERT INTO stock (product_id, store_id, quantity) VALUES (1, 1, 12), (1, 2, 3);
