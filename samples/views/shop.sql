DROP SCHEMA IF EXISTS ladle_shop CASCADE;
CREATE SCHEMA ladle_shop;

CREATE TABLE ladle_shop.orders (
  id integer PRIMARY KEY,
  customer_id integer NOT NULL,
  product_id integer NOT NULL,
  quantity integer NOT NULL,
  status text NOT NULL,
  ordered_on date NOT NULL
);
CREATE INDEX ON ladle_shop.orders (customer_id);
CREATE INDEX ON ladle_shop.orders (product_id);
INSERT INTO ladle_shop.orders VALUES
  (100, 1, 10, 2, 'shipped', '2024-05-02'),
  (101, 1, 11, 1, 'open', '2024-05-03'),
  (102, 2, 10, 5, 'open', '2024-05-03');

CREATE TABLE ladle_shop.r2 (b integer PRIMARY KEY, c integer);
CREATE INDEX ON ladle_shop.r2 (c);
