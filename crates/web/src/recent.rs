//! The interviews last read, so that a key does not have a long one parsed again for every page.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use querent_store::{Record, Result, Store};

const MOST: usize = 8;

#[derive(Default)]
pub struct Recent(Mutex<HashMap<String, Record>>);

impl Recent {
    /// The interview as it now is. Its previous answers may be as old as the last [`Recent::reread`].
    pub fn get(&self, store: &Store, id: &str) -> Result<Record> {
        let known = self.lock().remove(id);
        let Some(mut record) = known else { return self.reread(store, id) };
        store.refresh(&mut record)?;
        self.keep(&record);
        Ok(record)
    }

    pub fn reread(&self, store: &Store, id: &str) -> Result<Record> {
        store.get(id).inspect(|record| self.keep(record))
    }

    pub fn keep(&self, record: &Record) {
        let mut records = self.lock();
        if records.len() >= MOST {
            records.clear();
        }
        records.insert(record.id.clone(), record.clone());
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Record>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
