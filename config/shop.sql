-- The sample table that the demo and the compose file put in the database `shop`.
CREATE TABLE product (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(200) NOT NULL,
  price DECIMAL(8, 2) NOT NULL,
  updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  KEY (updated_at)
);

INSERT INTO product (name, price) VALUES
  ('Steel kettle', 39.90),
  ('Desk lamp', 24.50),
  ('Cast iron pan', 54.00);
