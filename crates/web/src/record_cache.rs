//! The interviews last read, so that a key does not have a long one parsed again for every page.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use querent_answering::{Answering, InterviewId, Record, Result};

const MOST: usize = 8;

#[derive(Default)]
pub struct RecordCache(Mutex<HashMap<InterviewId, Record>>);

impl RecordCache {
    /// The interview as it now is. Its previous answers may be as old as the last [`RecordCache::reread`].
    pub fn get(&self, api: &dyn Answering, id: &InterviewId) -> Result<Record> {
        let known = self.lock().remove(id);
        let Some(mut record) = known else { return self.reread(api, id) };
        api.refresh(&mut record)?;
        self.keep(&record);
        Ok(record)
    }

    pub fn reread(&self, api: &dyn Answering, id: &InterviewId) -> Result<Record> {
        api.read(id).inspect(|record| self.keep(record))
    }

    pub fn keep(&self, record: &Record) {
        let mut records = self.lock();
        if records.len() >= MOST {
            records.clear();
        }
        records.insert(record.id.clone(), record.clone());
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<InterviewId, Record>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
