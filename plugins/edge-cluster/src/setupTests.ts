import { notifyManager } from '@tanstack/react-query';
import '@testing-library/jest-dom';
import { configure } from '@testing-library/react';

// A lazy component is compiled during the test that first shows it.
configure({ asyncUtilTimeout: 20_000 });
jest.setTimeout(60_000);

// The default scheduler is a timer, which would hold answers back under fake timers.
notifyManager.setScheduler(notify => Promise.resolve().then(notify));
