DROP SCHEMA IF EXISTS ladle_staging CASCADE;
CREATE SCHEMA ladle_staging;

-- updatedate is the source's time of a change. arrived is when its row got here.
CREATE TABLE ladle_staging.stage_customer (
  stage_row_id serial PRIMARY KEY,
  id           integer,
  firstname    varchar(40),
  lastname     varchar(40),
  age          integer,
  updatedate   timestamp,
  arrived      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON ladle_staging.stage_customer (arrived);

CREATE TABLE ladle_staging.target_customer (
  id         integer PRIMARY KEY,
  firstname  varchar(40),
  lastname   varchar(40),
  age        integer,
  updatedate timestamp,
  arrived    timestamptz
);
CREATE INDEX ON ladle_staging.target_customer (arrived);

-- Customer 1 comes in two versions, and customer 3 was sent twice.
INSERT INTO ladle_staging.stage_customer (id, firstname, lastname, age, updatedate) VALUES
  (1, 'Anna',  'Berg',  33, '2024-01-01 09:00'),
  (2, 'Bruno', 'Costa', 51, '2024-01-01 10:00'),
  (1, 'Anna',  'Berg',  34, '2024-01-02 09:00'),
  (3, 'Chen',  'Wei',   28, '2024-01-02 11:00'),
  (3, 'Chen',  'Wei',   28, '2024-01-02 11:00');
