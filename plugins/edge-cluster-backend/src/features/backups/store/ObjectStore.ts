import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CompletedPart,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListMultipartUploadsCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
  UploadPartCommand,
} from '@aws-sdk/client-s3';
import { isError, ServiceUnavailableError } from '@backstage/errors';
import type { BackupSettings } from '../../../config/backupsSchema';
import { inPiecesOf } from '../../../util/chunks';
import { errorMessage } from '../../../util/errorMessage';
import { untilAborted } from '../../../util/timing';

/** S3 takes 10,000 parts of at least 5 MiB, and some stores want them equal. */
const PART_BYTES = 8 * 1024 * 1024;
const TIMEOUT_MS = 20_000;
const PART_TIMEOUT_MS = 120_000;
const MAX_OBJECTS = 200_000;

export interface StoredObject {
  key: string;
  bytes: number;
  /** Changes with the content. */
  version: string;
}

interface Limits {
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** One folder of an S3 bucket. A call that fails says so with a `ServiceUnavailableError`. */
export class ObjectStore {
  private readonly client: S3Client;

  constructor(private readonly config: BackupSettings['s3']) {
    const { endpoint, region, accessKeyId, secretAccessKey } = config;
    this.client = new S3Client({
      endpoint,
      region,
      followRegionRedirects: true,
      forcePathStyle: config.forcePathStyle ?? Boolean(endpoint),
      credentials:
        accessKeyId && secretAccessKey
          ? { accessKeyId, secretAccessKey }
          : undefined,
      // Many stores lack the newer checksums, and a backup is read back anyway.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
    });
  }

  async list(start: string, signal?: AbortSignal): Promise<StoredObject[]> {
    const { bucket, prefix } = this.config;
    const objects: StoredObject[] = [];
    let token: string | undefined;
    do {
      const command = new ListObjectsV2Command({
        Bucket: bucket,
        Prefix: prefix + start,
        ContinuationToken: token,
      });
      const page = await this.call({ signal }, abortSignal =>
        this.client.send(command, { abortSignal }),
      );
      for (const { Key = '', Size = 0, ETag = '' } of page.Contents ?? []) {
        objects.push({
          key: Key.slice(prefix.length),
          bytes: Size,
          version: ETag,
        });
      }
      if (objects.length > MAX_OBJECTS) {
        throw new ServiceUnavailableError(
          `The backup store has over ${MAX_OBJECTS} objects. Give it a prefix of its own.`,
        );
      }
      token = page.IsTruncated ? page.NextContinuationToken : undefined;
    } while (token);
    return objects;
  }

  /** Up to `length` bytes. Undefined if there is no such object. */
  read(
    key: string,
    { from, length }: { from: number; length: number },
    signal?: AbortSignal,
  ): Promise<Buffer | undefined> {
    const command = new GetObjectCommand({
      ...this.placeOf(key),
      Range: `bytes=${from}-${from + length - 1}`,
    });
    const timeoutMs = length > PART_BYTES / 8 ? PART_TIMEOUT_MS : TIMEOUT_MS;
    return this.call({ signal, timeoutMs }, async abortSignal => {
      try {
        const { Body } = await this.client.send(command, { abortSignal });
        const body = Body as AsyncIterable<Buffer>;
        // A store that ignores the range must not fill the memory.
        for await (const piece of inPiecesOf(length + 1, body)) {
          if (piece.length > length) {
            throw new Error('it does not serve ranges of an object');
          }
          return piece;
        }
        return Buffer.alloc(0);
      } catch (error) {
        if (
          isError(error) &&
          ['NoSuchKey', 'InvalidRange'].includes(error.name)
        ) {
          return undefined;
        }
        throw error;
      }
    });
  }

  async write(key: string, text: string, signal: AbortSignal): Promise<void> {
    const command = new PutObjectCommand({ ...this.placeOf(key), Body: text });
    await this.call({ signal }, abortSignal =>
      this.client.send(command, { abortSignal }),
    );
  }

  /** Holds one part in memory at a time. The object appears whole or not at all. */
  async upload(
    key: string,
    content: AsyncIterable<Buffer>,
    signal: AbortSignal,
  ): Promise<void> {
    const slow = { signal, timeoutMs: PART_TIMEOUT_MS };
    const { UploadId } = await this.call({ signal }, abortSignal =>
      this.client.send(new CreateMultipartUploadCommand(this.placeOf(key)), {
        abortSignal,
      }),
    );
    const upload = { ...this.placeOf(key), UploadId };
    const Parts: CompletedPart[] = [];
    try {
      for await (const Body of inPiecesOf(PART_BYTES, content)) {
        const PartNumber = Parts.length + 1;
        const { ETag } = await this.call(slow, abortSignal =>
          this.client.send(
            new UploadPartCommand({ ...upload, PartNumber, Body }),
            {
              abortSignal,
            },
          ),
        );
        Parts.push({ PartNumber, ETag });
      }
      await this.call(slow, abortSignal =>
        this.client.send(
          new CompleteMultipartUploadCommand({
            ...upload,
            MultipartUpload: { Parts },
          }),
          { abortSignal },
        ),
      );
    } catch (error) {
      await this.abort(upload.Key, UploadId);
      throw error;
    }
  }

  /** Frees the parts that a backend left as it died, where the store allows that. */
  async abortUploads(start: string, signal: AbortSignal): Promise<void> {
    const { Bucket, Key } = this.placeOf(start);
    const found = await this.call({ signal }, abortSignal =>
      this.client.send(
        new ListMultipartUploadsCommand({ Bucket, Prefix: Key }),
        {
          abortSignal,
        },
      ),
    ).catch(() => undefined);
    for (const upload of found?.Uploads ?? []) {
      if (upload.Key?.startsWith(Key)) {
        await this.abort(upload.Key, upload.UploadId);
      }
    }
  }

  async remove(key: string, signal?: AbortSignal): Promise<void> {
    await this.call({ signal }, abortSignal =>
      this.client
        .send(new DeleteObjectCommand(this.placeOf(key)), { abortSignal })
        // Amazon's store takes a missing key in silence, and Google's does not.
        .catch(error =>
          error.name === 'NoSuchKey' ? undefined : Promise.reject(error),
        ),
    );
  }

  close(): void {
    this.client.destroy();
  }

  private async abort(Key: string, UploadId?: string): Promise<void> {
    const command = new AbortMultipartUploadCommand({
      Bucket: this.config.bucket,
      Key,
      UploadId,
    });
    await this.call({}, abortSignal =>
      this.client.send(command, { abortSignal }),
    ).catch(() => {});
  }

  private placeOf(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.config.bucket, Key: this.config.prefix + key };
  }

  private async call<T>(
    { signal, timeoutMs = TIMEOUT_MS }: Limits,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const timeout = new AbortController();
    const timer = setTimeout(
      () => timeout.abort(new Error(`no answer within ${timeoutMs / 1000} s`)),
      timeoutMs,
    );
    const either = AbortSignal.any([
      timeout.signal,
      ...(signal ? [signal] : []),
    ]);
    try {
      return await untilAborted(work(either), either);
    } catch (error) {
      signal?.throwIfAborted();
      throw new ServiceUnavailableError(
        `The backup store cannot be used: ${errorMessage(
          timeout.signal.reason ?? error,
        ).slice(0, 300)}`,
      );
    } finally {
      clearTimeout(timer);
    }
  }
}
