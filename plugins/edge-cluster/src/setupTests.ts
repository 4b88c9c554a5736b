import '@testing-library/jest-dom';
import { configure } from '@testing-library/react';

// A lazy component is compiled during the test that first shows it.
configure({ asyncUtilTimeout: 20_000 });
jest.setTimeout(60_000);
