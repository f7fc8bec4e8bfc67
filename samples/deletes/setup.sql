DROP SCHEMA IF EXISTS ladle_deletes CASCADE;
CREATE SCHEMA ladle_deletes;
SET search_path = ladle_deletes;

-- The source has lost customers 2 and 3, which every target still has.
CREATE TABLE customers (id integer PRIMARY KEY, name text, region text, updatedate timestamp);
CREATE INDEX ON customers (updatedate);
CREATE TABLE earlier (LIKE customers INCLUDING ALL);
INSERT INTO earlier VALUES
  (1, 'Anna',  'north', '2024-01-01 09:00'),
  (2, 'Bruno', 'north', '2024-01-01 10:00'),
  (3, 'Chen',  'south', '2024-01-01 11:00');
INSERT INTO customers SELECT * FROM earlier WHERE id = 1;

-- marked
CREATE TABLE customer_feed (LIKE customers INCLUDING ALL, is_deleted boolean);
INSERT INTO customer_feed VALUES
  (2, 'Bruno', 'north', '2024-01-02 10:00', true),
  (4, 'Dara',  'south', '2024-01-02 11:00', false);
CREATE TABLE marked_target (LIKE customers INCLUDING ALL);
INSERT INTO marked_target TABLE earlier;

-- soft
CREATE TABLE soft_target (LIKE customers INCLUDING ALL, is_deleted boolean NOT NULL DEFAULT false);
INSERT INTO soft_target TABLE earlier;

-- scoped
CREATE TABLE scoped_target (LIKE customers INCLUDING ALL);
INSERT INTO scoped_target TABLE earlier;

-- guards
CREATE TABLE no_customers (LIKE customers INCLUDING ALL);
CREATE TABLE guarded_target (LIKE customers INCLUDING ALL);
INSERT INTO guarded_target SELECT i, 'Customer ' || i, 'north', '2024-01-01' FROM generate_series(1, 200) i;

-- null-row: orders has two foreign keys, visits has none.
CREATE TABLE dim_customer (LIKE customers INCLUDING ALL);
INSERT INTO dim_customer TABLE earlier;
CREATE TABLE orders (
  order_id  integer PRIMARY KEY,
  buyer     integer NOT NULL REFERENCES dim_customer,
  recipient integer NOT NULL REFERENCES dim_customer
);
INSERT INTO orders VALUES (10, 1, 1), (11, 1, 2), (12, 3, 2);
CREATE TABLE visits (visit_id integer PRIMARY KEY, visitor integer);
INSERT INTO visits VALUES (20, 1), (21, 3);

RESET search_path;
