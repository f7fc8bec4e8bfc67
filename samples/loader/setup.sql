DROP SCHEMA IF EXISTS ladle_loader CASCADE;
CREATE SCHEMA ladle_loader;

CREATE TABLE ladle_loader.customers (
  id         integer PRIMARY KEY,
  firstname  varchar(40),
  lastname   varchar(40),
  age        integer,
  updatedate timestamp
);
CREATE INDEX ON ladle_loader.customers (updatedate);
CREATE TABLE ladle_loader.target_customer (LIKE ladle_loader.customers INCLUDING ALL);

-- The target as an earlier load left it.
INSERT INTO ladle_loader.target_customer VALUES
  (1, 'Anna',  'Berg',   34, '2024-01-01 09:00'),
  (2, 'Bruno', 'Costa',  51, '2024-01-01 10:00'),
  (3, 'Chen',  'Wei',    28, '2024-01-01 08:00');

-- Since then customer 2 has changed, 3 was deleted, and 4 is new.
INSERT INTO ladle_loader.customers VALUES
  (1, 'Anna',  'Berg',   34, '2024-01-01 09:00'),
  (2, 'Bruno', 'Costa',  52, '2024-01-02 12:00'),
  (4, 'Dara',  'Novak', 45, '2024-01-02 13:00');
