import {
  type $Command,
  AbortMultipartUploadCommand,
  CompletedPart,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListMultipartUploadsCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
  type S3ClientResolvedConfig,
  type ServiceInputTypes,
  type ServiceOutputTypes,
  UploadPartCommand,
} from '@aws-sdk/client-s3';
import { isError, ServiceUnavailableError } from '@backstage/errors';
import type { BackupSettings } from '../../../config/backupsSchema';
import { inPiecesOf } from '../../../util/chunks';
import { errorMessage } from '../../../util/errorMessage';
import { untilAborted, withTimeout } from '../../../util/timing';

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
      const page = await this.send(command, { signal });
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
    await this.send(command, { signal });
  }

  /** Holds one part in memory at a time. The object appears whole or not at all. */
  async upload(
    key: string,
    content: AsyncIterable<Buffer>,
    signal: AbortSignal,
  ): Promise<void> {
    const slow = { signal, timeoutMs: PART_TIMEOUT_MS };
    const create = new CreateMultipartUploadCommand(this.placeOf(key));
    const { UploadId } = await this.send(create, { signal });
    const upload = { ...this.placeOf(key), UploadId };
    const Parts: CompletedPart[] = [];
    try {
      for await (const Body of inPiecesOf(PART_BYTES, content)) {
        const PartNumber = Parts.length + 1;
        const part = new UploadPartCommand({ ...upload, PartNumber, Body });
        Parts.push({ PartNumber, ETag: (await this.send(part, slow)).ETag });
      }
      const whole = { ...upload, MultipartUpload: { Parts } };
      await this.send(new CompleteMultipartUploadCommand(whole), slow);
    } catch (error) {
      await this.abort(upload.Key, UploadId);
      throw error;
    }
  }

  /** Frees the parts of uploads that a crashed backend left, if the store allows that. */
  async abortUploads(start: string, signal: AbortSignal): Promise<void> {
    const { Bucket, Key } = this.placeOf(start);
    const command = new ListMultipartUploadsCommand({ Bucket, Prefix: Key });
    const found = await this.send(command, { signal }).catch(() => undefined);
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
        // Amazon S3 accepts the deletion of a missing key, but Google Cloud Storage refuses it.
        .catch(error =>
          error.name === 'NoSuchKey' ? undefined : Promise.reject(error),
        ),
    );
  }

  close(): void {
    this.client.destroy();
  }

  private async abort(Key: string, UploadId?: string): Promise<void> {
    const upload = { Bucket: this.config.bucket, Key, UploadId };
    await this.send(new AbortMultipartUploadCommand(upload)).catch(() => {});
  }

  private placeOf(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.config.bucket, Key: this.config.prefix + key };
  }

  private send<
    Input extends ServiceInputTypes,
    Output extends ServiceOutputTypes,
  >(
    command: $Command<
      Input,
      Output,
      S3ClientResolvedConfig,
      ServiceInputTypes,
      ServiceOutputTypes
    >,
    limits: Limits = {},
  ): Promise<Output> {
    return this.call(limits, abortSignal =>
      this.client.send(command, { abortSignal }),
    );
  }

  private async call<T>(
    { signal, timeoutMs = TIMEOUT_MS }: Limits,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    try {
      return await withTimeout(
        timeoutMs,
        either => untilAborted(work(either), either),
        { signal },
      );
    } catch (error) {
      signal?.throwIfAborted();
      // The SDK's error is not kept as the cause, because it can quote the signed request.
      const cause = errorMessage(error).slice(0, 300);
      throw new ServiceUnavailableError(
        `The backup store cannot be used: ${cause}`,
      );
    }
  }
}
